package serve_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func createMany(s *e2e.Scope, count int, object func(name string, i int) client.Object) {
	objects := make([]client.Object, count)
	for i := range objects {
		objects[i] = object(fmt.Sprint("n", serial.Add(1)), i)
	}
	s.Expect(parallel.Map(s.T.Context(), objects, func(ctx context.Context, o client.Object) (bool, error) {
		return true, s.Client.Create(ctx, o)
	})).To(HaveLen(count))
}

// pods are never scheduled, which spares the simulated nodes and changes nothing for upfront.
func pods(s *e2e.Scope) func(string, int) client.Object {
	return func(name string, _ int) client.Object {
		return decode(s, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: many}},
			spec: {schedulerName: none, containers: [{name: a, image: a, resources: {requests: {cpu: 1m, memory: 1Mi}}}]}}`,
			name))
	}
}

// restAfter is long enough for upfront to find that it is at rest.
const restAfter = 15 * time.Second

func reportMemory(s *e2e.Scope, state string) {
	time.Sleep(restAfter)
	printMemory(s, s.Upfront, state)
}

func printMemory(s *e2e.Scope, process interface{ PID() int }, state string) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	s.Expect(err).NotTo(HaveOccurred())
	mebibytes := func(field string) int {
		kilobytes, err := strconv.Atoi(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]))
		s.Expect(err).NotTo(HaveOccurred())
		return kilobytes / 1024
	}
	row("%-44s %3d MiB resident, of which %3d anonymous; peak %3d", state, mebibytes("VmRSS"), mebibytes("RssAnon"),
		mebibytes("VmHWM"))
}

func BenchmarkMemory(b *testing.B) {
	s := deployed(b)
	reportMemory(s, "idle, all five kinds")
	createMany(s, 10_000, func(name string, _ int) client.Object {
		return &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name},
			Data:       map[string][]byte{"a": make([]byte, 10<<10)},
		}
	})
	createMany(s, 10_000, pods(s))
	reportMemory(s, "with 10,000 Secrets of 10 KB and 10,000 Pods")
	s.Restart(b, nil)
	reportMemory(s, "the same, after a restart")
}

// The workloads have no pods, so that the time is upfront's and not the scheduler's.
const (
	standalone = `{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, metadata: {name: NAME},
  spec: {replicas: 0, base: {main: {image: a}}}}`
	engine = `{apiVersion: lmcache.lmcache.ai/v1alpha1, kind: LMCacheEngine, metadata: {name: NAME},
  spec: {l1: {sizeGB: 1}, nodeSelector: {a: b}}}`
	monitor = `{apiVersion: cozystack.io/v1alpha1, kind: WorkloadMonitor, metadata: {name: NAME},
  spec: {selector: {app: many}}}`
	servicePack = `{apiVersion: core.kappital.io/v1alpha1, kind: ServicePackage, metadata: {name: NAME},
		spec: {serviceID: a, name: a, version: "1", resources: e30=}}`
	persistence = `{apiVersion: edge.ncr.com/v1alpha1, kind: Persistence, metadata: {name: NAME},
  spec: {statefulSet: {metadata: {name: NAME},
		spec: {replicas: 0, selector: {matchLabels: {a: b}},
		  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}}}`
)

func BenchmarkScale(b *testing.B) {
	for _, scenario := range []struct {
		name      string
		size      int
		prepare   func(s *e2e.Scope, size int)
		resources func(size int) int
		manifests []string
	}{
		{"mixed resources", 1000, func(*e2e.Scope, int) {}, func(size int) int {
			return size
		}, []string{standalone, engine, monitor, servicePack, persistence}},
		{"nodes under one Persistence", 500, func(s *e2e.Scope, size int) {
			createMany(s, size-3, func(name string, _ int) client.Object { return cluster.NewNode(name, cluster.NodeLabels) })
		}, func(int) int { return 1 }, []string{persistence}},
		{"Pods under one monitor", 5000, func(s *e2e.Scope, size int) { createMany(s, size, pods(s)) }, func(int) int {
			return 1
		}, []string{monitor}},
	} {
		var seconds, calls []float64
		for _, size := range []int{scenario.size / 10, scenario.size} {
			b.Run(fmt.Sprint(size), func(b *testing.B) {
				s := deployed(b)
				scenario.prepare(s, size)
				took, made, idle := converge(s, scenario.resources(size), scenario.manifests)
				seconds, calls = append(seconds, took), append(calls, made)
				row("%4d %-28s %5.1f s, %5.0f API calls; then %d writes while idle and after a restart", size, scenario.name, took,
					made, idle)
			})
		}
		row("ten times the size takes %.1fx the time and %.1fx the calls", seconds[1]/seconds[0], calls[1]/calls[0])
	}
}

// converge creates resources, and measures until upfront's last write.
func converge(s *e2e.Scope, count int, manifests []string) (seconds, calls float64, idleWrites int) {
	time.Sleep(2 * time.Second)
	requests, start := s.Requests(), time.Now()
	createMany(s, count, func(name string, i int) client.Object {
		return decode(s, strings.ReplaceAll(manifests[i%len(manifests)], "NAME", name))
	})
	rest := func() {
		s.Eventually(func() float64 {
			return s.Metric(s.T, `upfront_resources\{`)
		}).WithTimeout(10 * time.Minute).Should(BeEquivalentTo(count))
		s.Eventually(func() []string {
			writes := s.Writes()
			time.Sleep(2 * time.Second)
			return writes()
		}).WithTimeout(10 * time.Minute).Should(BeEmpty())
	}
	rest()
	s.Expect(s.Metric(s.T, `upfront_resources\{condition="Stalled"`)).To(BeZero())
	for _, request := range requests() {
		if request.ObjectRef == nil || request.ObjectRef.Resource == "leases" {
			continue
		}
		calls++
		if request.Verb == "create" || request.Verb == "patch" || request.Verb == "update" {
			seconds = max(seconds, request.StageTimestamp.Sub(start).Seconds())
		}
	}
	writes := s.Writes()
	s.Restart(s.T, nil)
	rest()
	return seconds, calls, len(writes())
}
