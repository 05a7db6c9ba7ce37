package kinds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/test/e2e"
)

const (
	counts   = "{.status.availableReplicas}/{.status.observedReplicas} {.status.operational}"
	names    = "{.items[*].metadata.name}"
	supplier = `{.metadata.labels.workloads\.cozystack\.io/monitor} {.status.kind}`
)

func monitor(name, spec string) string {
	return fmt.Sprintf("---\napiVersion: cozystack.io/v1alpha1\nkind: WorkloadMonitor\nmetadata: {name: %s}\nspec: {%s}\n",
		name, spec)
}

func pod(name, labels string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: Pod\nmetadata: {name: %s, labels: {%s}}\n"+
		"spec: {containers: [{name: a, image: a}]}\n", name, labels)
}

// runningMonitor returns a new scope in which the sample has converged.
func runningMonitor(t *testing.T) *e2e.Scope {
	t.Helper()
	s := suite.Scope(t)
	manifest, err := os.ReadFile(filepath.Join(s.Root, "config/samples/workloadmonitor.yaml"))
	s.Expect(err).NotTo(HaveOccurred())
	s.Apply(string(manifest))
	s.Eventually(s.Field("workloads", "{.items[*].status.operational}")).Should(Equal("true true false"))
	s.Eventually(s.Field("workloadmonitor/cache", counts)).Should(Equal("1/1 true"))
	s.AwaitReady("workloadmonitor/cache")
	return s
}

func TestTheOriginalsChartsConverge(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	for _, manifest := range cases.Public(t, "workloadmonitor/*.yaml") {
		s.Apply(manifest, "--server-side")
		s.AwaitConverged(manifest)
	}
}
