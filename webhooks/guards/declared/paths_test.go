package declared_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/guards/declared"
)

func TestUnknownPaths(t *testing.T) {
	const (
		widget, gadget = "{apiVersion: a.io/v1, kind: Widget},", "{apiVersion: a.io/v1, kind: Gadget},"
		oldWidget      = "{apiVersion: a.io/v1beta1, kind: Widget},"
		absent         = "{apiVersion: a.io/v1, kind: Absent},"
	)
	schemas := declared.Schemas{}
	for kind, field := range map[string]string{"Widget": "login", "Gadget": "token"} {
		text := `{"type": "object", "properties": {"both": {"type": "string"}, "` + field + `": {"type": "string"}}}`
		known, err := crdschema.ForDocument([]byte(text))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		schemas[schema.GroupVersionKind{Group: "a.io", Version: "v1", Kind: kind}] = known
	}
	for name, c := range map[string]struct{ kinds, reference, want string }{
		"in every named kind": {widget + gadget, "path: both, for: [Widget, Gadget]", ""},
		"in one named kind": {
			widget + gadget, "path: login, for: [Widget, Gadget]", "path: the schema of Gadget has no login",
		},
		"in one matched kind": {widget + gadget, "path: login", ""},
		"beside an absent version": {
			oldWidget + widget, "path: logn", `path: the schema of Widget has no logn; did you mean "login"?`,
		},
		"perhaps in an absent CRD": {widget + absent, "path: token", ""},
		"named with an absent CRD": {
			widget + absent, "path: token, for: [Absent, Widget]", "path: the schema of Widget has no token",
		},
		"a condition that holds": {
			widget + gadget, "path: both, for: [Widget, Gadget], when: [{path: login, exists: false}]", "",
		},
		"a condition that cannot": {
			widget + gadget, "path: both, for: [Widget, Gadget], when: [{path: login, in: [a]}]",
			"when[0].path: the schema of Gadget has no login",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var spec v1alpha1.PolicySpec
			text := "{match: {kinds: [" + c.kinds + "]}, references: [{kind: Secret, " + c.reference + "}]}"
			g.Expect(yaml.UnmarshalStrict([]byte(text), &spec)).To(Succeed())
			declarations, faults := declared.Compile(&spec)
			g.Expect(faults).To(BeEmpty())
			found := declarations.UnknownPaths(schemas)
			if c.want == "" {
				g.Expect(found).To(BeEmpty())
			} else {
				g.Expect(found).To(ConsistOf(HaveField("String()", HavePrefix("spec.references[0]."+c.want))))
			}
		})
	}
}

func TestMisplacedPods(t *testing.T) {
	for pod, want := range map[string]string{
		"path: spec.template.spec": "",
		"path: spec.template":      "path: the schema of StatefulSet has no spec.template.containers; end the path at",
		"path: spec.templat.spec":  `path: the schema of StatefulSet has no spec.templat; did you mean "template"?`,

		"path: spec.template.spec, claimTemplates: spec.volumeClaimTemplates": "",

		"path: spec.template.spec, claimTemplates: spec.nope": "claimTemplates: the schema of StatefulSet has no spec.nope",
	} {
		g := NewWithT(t)
		var spec v1alpha1.PolicySpec
		text := "{match: {kinds: [{apiVersion: apps/v1, kind: StatefulSet}]}, pods: [{" + pod + "}]}"
		g.Expect(yaml.UnmarshalStrict([]byte(text), &spec)).To(Succeed())
		declarations, faults := declared.Compile(&spec)
		g.Expect(faults).To(BeEmpty())
		found := declarations.UnknownPaths(nil)
		if want == "" {
			g.Expect(found).To(BeEmpty(), pod)
		} else {
			g.Expect(found).To(ConsistOf(HaveField("String()", HavePrefix("spec.pods[0]."+want))), pod)
		}
	}
}

func TestAPodOfACustomKindNeedsNoClaimTemplates(t *testing.T) {
	g := NewWithT(t)
	known, err := crdschema.ForDocument([]byte(`{"type": "object", "x-kubernetes-preserve-unknown-fields": true}`))
	g.Expect(err).NotTo(HaveOccurred())
	var spec v1alpha1.PolicySpec
	const text = "{match: {kinds: [{apiVersion: a.io/v1, kind: Widget}]}, pods: [{path: spec}]}"
	g.Expect(yaml.UnmarshalStrict([]byte(text), &spec)).To(Succeed())
	declarations, _ := declared.Compile(&spec)
	g.Expect(declarations.UnknownPaths(declared.Schemas{declared.MatchedKinds(spec.Match)[0]: known})).To(BeEmpty())
}
