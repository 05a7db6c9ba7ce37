package persistence_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheSampleRunsOnEachTouchpoint(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	sample, err := os.ReadFile(filepath.Join(s.Root, "config/samples/persistence.yaml"))
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(s.Apply(string(sample))).NotTo(ContainSubstring("Warning"))
	s.AwaitConverged(string(sample))
	s.Eventually(s.list("pods", "{.items[*].spec.nodeName}")).Should(ConsistOf("node-1", "node-2", "node-3"))
}

func TestRehearsalNamesTheAuthorsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Expect(s.Refused(s.manifest("args:", "ports: [{containerPort: 80, hostPort: 70000}], args:"))).
		To(ContainSubstring("spec.statefulSet.spec.template.spec.containers[0].ports[0].hostPort:"))
}
