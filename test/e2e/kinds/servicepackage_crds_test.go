package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// definition is a CRD in the package's own group, with more names in flow style.
func (p pack) definition(plural, names string) string {
	return p.named(fmt.Sprintf(
		`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.NAME.example.com}, `+
			`spec: {group: NAME.example.com, scope: Namespaced, names: {plural: %[1]s, %[2]s}, `+
			`versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, plural, names))
}

func defining(crds ...string) string {
	return `customResourceDefinitions: ["` + strings.Join(crds, `", "`) + `"]`
}

func TestANameThatAnotherCRDOfTheGroupHasIsRefused(t *testing.T) {
	t.Parallel()
	p := newPack(t, "taken")
	p.Apply(p.definition("things", "kind: Thing, shortNames: [th, items]"))
	p.Run("wait", "--for=condition=Established", "crd/things.taken.example.com")
	for crd, name := range map[string]string{
		p.definition("themes", "kind: Thing, singular: theme, listKind: Themes"): `kind name "Thing"`,
		p.definition("themes", "kind: Theme, listKind: ThingList"):               `kind name "ThingList"`,
		p.definition("themes", "kind: THING"):                                    `resource name "thing"`,
		p.definition("themes", "kind: Theme, shortNames: [th]"):                  `resource name "th"`,
		p.definition("items", "kind: Item"):                                      `resource name "items"`,
	} {
		p.Expect(p.Refused(p.manifest("1", defining(crd)))).To(And(
			ContainSubstring("1 problem"), ContainSubstring(`"things.taken.example.com" has the `+name),
			ContainSubstring("[name-taken]")))
	}
	// The other's CRD is left as it is, so it keeps its names whatever the payload says of it.
	p.Refused(p.manifest("1", defining(p.definition("things", "kind: Thing"), p.definition("items", "kind: Item"))))
	p.install("1", defining(p.definition("things", "kind: Thing"), p.definition("themes", "kind: Theme")))
}

func TestAnUpgradeMayMoveANameBetweenItsOwnCRDs(t *testing.T) {
	t.Parallel()
	p := newPack(t, "moved")
	p.install("1", defining(p.definition("things", "kind: Thing, shortNames: [th]")))
	p.install(
		"2", defining(p.definition("things", "kind: Thing"), p.definition("themes", "kind: Theme, shortNames: [th]")),
	)
	p.Expect(p.Field("crd/themes.moved.example.com", "{.status.acceptedNames.shortNames[*]}")()).To(Equal("th"))
}

func TestAPackageIsNotReadyWhileACRDIsNotServed(t *testing.T) {
	t.Parallel()
	p := newPack(t, "unserved")
	themes := p.definition("themes", "kind: Theme, shortNames: [th]")
	p.Apply(p.definition("things", "kind: Thing, shortNames: [th]"))
	p.Run("wait", "--for=condition=Established", "crd/things.unserved.example.com")
	p.Apply(themes)
	p.Apply(p.manifest("1", defining(themes)))
	p.Eventually(p.state).Should(HavePrefix(`Failed/1/the names of CRD "themes.unserved.example.com" are not accepted`))
	p.Expect(p.Field(p.object, `{.status.conditions[?(@.type=="Ready")].status}`)()).To(Equal("False"))

	p.Run("delete", "crd/things.unserved.example.com")
	p.AwaitReady(p.object)
}
