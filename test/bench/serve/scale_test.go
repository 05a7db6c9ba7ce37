package serve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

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

var mixed = []string{standalone, engine, monitor, servicePack, persistence}

// Each program has a control plane of its own, and its chart's defaults.
func BenchmarkConvergenceBesideTheFirstRelease(b *testing.B) {
	release, err := cluster.BuildRelease(b.Context(), cluster.FirstRelease)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	var seconds []float64
	measure := func(s *e2e.Scope) {
		took := converge(s, 1000, mixed)
		seconds = append(seconds, took.seconds)
		row("converged after %.1f s and audited after %.1f s, with %.0f API calls and %.1f s of upfront's processor time",
			took.seconds, took.audited, took.calls, s.Metric(s.T, "process_cpu_seconds_total"))
	}
	b.Run("v0.1.0", func(b *testing.B) {
		s := e2e.Start(b).In(b, packages)
		s.Expect(s.InstallFrom(b.Context(), release.Tree, cluster.ConvergeAll...)).To(Succeed())
		s.Upfront, err = s.StartReplicaOf(b.Context(), release.Binary)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(s.AwaitWebhooks(b.Context())).To(Succeed())
		measure(s)
	})
	b.Run("current", func(b *testing.B) { measure(deployed(b)) })
	if len(seconds) == 2 {
		row("1,000 mixed resources take %.2fx as long as with v0.1.0", seconds[1]/seconds[0])
	}
}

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
		}, mixed},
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
				took := converge(s, scenario.resources(size), scenario.manifests)
				writes := s.Writes()
				s.Restart(b, nil)
				awaitRest(s, scenario.resources(size))
				seconds, calls = append(seconds, took.seconds), append(calls, took.calls)
				row("%4d %-28s %5.1f s, %5.0f API calls; then %d writes while idle and after a restart", size, scenario.name,
					took.seconds, took.calls, len(writes()))
			})
		}
		row("ten times the size takes %.1fx the time and %.1fx the calls", seconds[1]/seconds[0], calls[1]/calls[0])
	}
}

// convergence is what some resources have taken.
type convergence struct {
	// These run from the first create: to the last write of a resource, a child or a node, and to the audit's last.
	seconds, audited float64
	calls            float64
}

func converge(s *e2e.Scope, count int, manifests []string) (took convergence) {
	time.Sleep(2 * time.Second)
	requests, start := s.Requests(), time.Now()
	createMany(s, count, func(name string, i int) client.Object {
		return decode(s, strings.ReplaceAll(manifests[i%len(manifests)], "NAME", name))
	})
	awaitRest(s, count)
	s.Expect(s.Metric(s.T, `upfront_resources\{condition="Stalled"`)).To(BeZero())
	for _, request := range requests() {
		if request.ObjectRef == nil || request.ObjectRef.Resource == "leases" {
			continue
		}
		took.calls++
		if !slices.Contains([]string{"create", "patch", "update"}, request.Verb) {
			continue
		}
		at := request.StageTimestamp.Sub(start).Seconds()
		took.audited = max(took.audited, at)
		onlyTells := request.ObjectRef.Resource == "events" || request.ObjectRef.APIGroup == "openreports.io"
		if !onlyTells && !strings.Contains(request.RequestURI, "dryRun=All") {
			took.seconds = max(took.seconds, at)
		}
	}
	return took
}

// awaitRest returns once upfront reports on count resources, and has stopped writing.
func awaitRest(s *e2e.Scope, count int) {
	s.Eventually(func() float64 {
		return s.Metric(s.T, `upfront_resources\{`)
	}).WithTimeout(10 * time.Minute).Should(BeEquivalentTo(count))
	s.Eventually(func() []string {
		writes := s.Writes()
		time.Sleep(2 * time.Second)
		return writes()
	}).WithTimeout(10 * time.Minute).Should(BeEmpty())
}
