package serve_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/parallel"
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
