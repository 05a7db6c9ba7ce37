package kinds_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// A policy holds the upgrade at a known step, so that the kill lands in the middle of it.
func TestAKilledUpgradeEndsAsAnUndisturbedOne(t *testing.T) {
	upgrade := func(p pack, begin func(manifest string)) string {
		p.install("1", account("NAME-a", readPods), workload("deployments", ""))
		begin(p.manifest("2", account("NAME-b", readPods), workload("statefulSets", "")))
		p.AwaitReady(p.object)
		const content = `jsonpath={range .items[*]}{.kind}/{.metadata.name} {.rules}{.roleRef}{.subjects}{.spec}{"\n"}{end}`
		state, err := p.state()
		p.Expect(err).NotTo(HaveOccurred())
		return strings.ReplaceAll(state+p.Run("get", removable, "-l", packageLabel+p.name, "-o", content), p.name, "NAME")
	}
	calm := newPack(t, "calm")
	want := upgrade(calm, func(manifest string) { calm.Apply(manifest) })

	for name, step := range map[string]struct{ operation, resource, object, probe string }{
		"mid-apply": {
			"CREATE", "clusterroles", "NAME-cr-NAME-b", "create clusterrole NAME-cr-NAME-b --verb=get --resource=pods",
		},
		"mid-prune": {"DELETE", "clusterroles", "NAME-cr-NAME-a", "delete clusterrole NAME-cr-NAME-a"},
	} {
		p := newPack(t, name)
		p.Expect(upgrade(p, func(manifest string) {
			unblock := p.block(step.operation, step.resource, step.object, strings.Fields(p.named(step.probe))...)
			p.Apply(manifest)
			p.Eventually(p.state).Should(And(HavePrefix("Failed/1/"), ContainSubstring("blocked")))
			p.Expect(p.children()).To(ContainElements(p.named("ServiceAccount/NAME-b"), p.named("ClusterRole/NAME-cr-NAME-a")))
			p.Restart(t, unblock)
		})).To(Equal(want))
	}
}
