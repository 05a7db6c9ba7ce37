package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestForeignObjectsAreLeftAlone(t *testing.T) {
	t.Parallel()
	p := newPack(t, "foreign")
	p.Run("create", "serviceaccount", "foreign")
	p.Expect(p.Refused(p.manifest("1", account("NAME", readPods)))).To(ContainSubstring(`ServiceAccount "foreign" exists`))

	name := p.InstallCRD("foreign.example.com/v1", "Lamp")
	p.install("1", crd("type: object, description: ours"))
	p.Expect(p.Field("crd/"+name, "{.metadata.labels}{..openAPIV3Schema.description}")()).To(BeEmpty())
}

func TestPackagesCannotShareARoleName(t *testing.T) {
	t.Parallel()
	first, second := newPack(t, "clash"), newPack(t, "clash-cr-a")
	first.install("1", account("a-cr-b", readPods))
	second.Expect(second.Refused(second.manifest("1", account("b", "")))).
		To(ContainSubstring(`ClusterRole "clash-cr-a-cr-b" exists`))
}

func TestRehearsalNamesTheEntry(t *testing.T) {
	t.Parallel()
	p := newPack(t, "rehearsed")
	reply := p.Refused(p.manifest("1", crd("type: tree"), account("NAME", readPods),
		workload("deployments", "serviceAccountName: NAME, hostAliases: [{ip: nowhere}]")))
	p.Expect(reply).To(And(
		ContainSubstring(`spec.resources: CustomResourceDefinition "lamps.rehearsed.example.com" would be rejected`),
		ContainSubstring(`spec.resources: Deployment "rehearsed" would be rejected`),
		Not(ContainSubstring("ServiceAccount")), Not(ContainSubstring("ClusterRole"))))
}
