package propose_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/cmd/upfront/internal/policy/propose"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/webhooks/guards/declared"
)

const (
	text    = "{type: string}"
	named   = "type: object, properties: {name: " + text
	keyed   = named + ", key: " + text
	referer = "type: object, properties: {name: {type: string, description: Name of the referent.}"
)

// proposed returns the lines of the Policy's declarations for a Widget with the fields in its spec.
func proposed(g *WithT, scope, fields string) string {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	definition := `spec: {group: a.io, scope: ` + scope + `, names: {kind: Widget, plural: widgets},
  versions: [{name: v2, served: true, schema: {openAPIV3Schema:
    {type: object, properties: {spec: {type: object, properties: {` + fields + `}}}}}}]}`
	g.Expect(yaml.UnmarshalStrict([]byte(definition), crd)).To(Succeed())
	_, declarations, _ := strings.Cut(manifestFor(g, crd), "kind: Widget}\n")
	oneLine := strings.Join(strings.Fields(declarations), " ")
	return strings.NewReplacer("references: ", "", "documents: ", "", `"`, "").Replace(oneLine)
}

// manifestFor expects the Policy to be well formed as it is, and with every doubt overruled.
func manifestFor(g *WithT, crds ...*apiextensionsv1.CustomResourceDefinition) string {
	proposal, err := propose.For(crds)
	g.Expect(err).NotTo(HaveOccurred())
	written := string(proposal.Manifest("widgets"))
	for _, variant := range []string{written, strings.ReplaceAll(written, "# - ", "- ")} {
		var policy v1alpha1.Policy
		g.Expect(yaml.UnmarshalStrict([]byte(variant), &policy)).To(Succeed())
		g.Expect(policy.Spec.Mode).To(Equal(v1alpha1.ModeWarn))
		_, faults := declared.Compile(&policy.Spec)
		g.Expect(faults).To(BeEmpty())
	}
	return written
}

func TestRealCRDs(t *testing.T) {
	g := NewWithT(t)
	text := strings.Join(slices.Collect(maps.Values(cases.Public(t, "crds/*.yaml"))), "\n---\n")
	crds, err := propose.FromFiles(manifest.Read([]string{manifest.Stdin}, strings.NewReader(text)))
	g.Expect(err).NotTo(HaveOccurred())
	lines := strings.Split(manifestFor(g, crds...), "\n")
	for _, want := range []string{
		"- {path: spec.ca.secretName, for: [Issuer], kind: Secret}",
		"- {path: spec.secretRef, for: [GitRepository], kind: Secret}",
		// To demand these would refuse every new resource.
		"# - {path: spec.secretName, for: [Certificate], kind: Secret, written: true}",
		"# - {path: spec.acme.privateKeySecretRef, for: [Issuer], kind: Secret, written: true}",
	} {
		g.Expect(slices.Contains(lines, "    "+want)).To(BeTrue(), want)
	}
}

func TestActiveDeclarations(t *testing.T) {
	for _, c := range []struct{ fields, want string }{
		{"tlsSecretName: " + text, "path: spec.tlsSecretName, kind: Secret"},
		{
			"caSecret: {type: string, description: 'The secret containing the CA. If not set, one will be created.'}",
			"path: spec.caSecret, kind: Secret",
		},
		{"secretNames: {type: array, items: " + text + "}", "path: spec.secretNames[*], kind: Secret"},
		{"password: {" + keyed + "}}", "path: spec.password, kind: Secret"},
		{"theme: {description: A ConfigMap., " + keyed + "}}", "path: spec.theme, kind: ConfigMap"},
		{"secretRef: {" + keyed + ", parameter: " + text + "}}", "path: spec.secretRef, kind: Secret"},
		{"secretName: " + text + ", accessKey: " + text, "path: spec.secretName, kind: Secret"},
		{
			"secretName: " + text + ", key: " + text + ", optional: {type: boolean}",
			"path: spec.secretName, kind: Secret, fields: {key: key, optional: optional}",
		},
		{
			"after: {description: A reference to a Widget., " + referer + "}}",
			"path: spec.after, apiVersion: a.io/v2, kind: Widget",
		},
		{
			"widgetClassName: {type: string, description: The name of a WidgetClass resource}",
			"path: spec.widgetClassName, apiVersion: a.io/v2, kind: WidgetClass",
		},
		{
			"store: {" + named + ", kind: {type: string, description: Defaults to Shelf.}}}",
			"path: spec.store, apiVersion: a.io/v2, kind: Shelf",
		},
		{
			"store: {" + named + ", kind: {type: string, default: Shelf}, group: {type: string, default: b.io}}}",
			"path: spec.store, apiVersion: b.io/v1, kind: Shelf",
		},
		{
			"from: {" + named + ", kind: {type: string, enum: [Secret, ConfigMap]}}}",
			"path: spec.from, kind: Secret, otherKinds: [{kind: ConfigMap}]",
		},
		{"config: {type: string, description: Settings in TOML format.}", "path: spec.config, format: toml"},
		{"config: {type: string, description: Settings of the cron job as JSON.}", "path: spec.config, format: json"},
		{
			"ca: {" + named + ", type: {type: string, enum: [Secret, ConfigMap]}}}",
			"path: spec.ca, kind: Secret, otherKinds: [{kind: ConfigMap}], fields: {kind: type}",
		},
	} {
		g := NewWithT(t)
		g.Expect(proposed(g, "Namespaced", c.fields)).To(Equal("- {"+c.want+"}"), c.fields)
	}
}

func TestDoubtfulDeclarationsAreCommentedOutBelowTheirReason(t *testing.T) {
	for _, c := range []struct{ fields, reason string }{
		{"secretName: {type: string, description: It will be created.}", "description suggests that the operator writes"},
		{
			"secretName: {type: string, description: 'If it does not exist, it is generated.'}",
			"description suggests that the operator writes",
		},
		{
			"secret: {type: object, properties: {name: {type: string, description: To be created}}}",
			"description suggests that the operator writes",
		},
		{"writeConnectionSecretToRef: {" + named + "}}", "name suggests that the operator writes"},
		{"output: {type: object, properties: {secretName: " + text + "}}", "name suggests that the operator writes"},
		{"storageClass: " + text, "the class of a bucket"},
		{"vault: {description: Where secrets are kept., " + named + "}}", "only mentions the kind"},
		{"clientSecret: " + text, "and not a value"},
		{"bundle: {" + keyed + "}}", "nothing says of which kind"},
		{"shelfRef: {" + named + "}}", "a guess from the field's name"},
		{"shelfRef: {" + named + ", kind: " + text + "}}", "which kinds it may name"},
		{"source: {" + named + ", kind: {type: string, enum: [Shelf]}, apiVersion: " + text + "}}", "the kind's group"},
		{"config: " + text, "nothing says in which format"},
	} {
		g := NewWithT(t)
		g.Expect(proposed(g, "Namespaced", c.fields)).
			To(MatchRegexp(`^# [^#]*`+c.reason+`[^#]* # - \{path: [^#]*$`), c.fields)
	}
}

func TestAClusterScopedKindNeedsANamespaceForItsSecret(t *testing.T) {
	g := NewWithT(t)
	g.Expect(proposed(g, "Cluster", "secretName: "+text)).To(HavePrefix("# The kind has no namespace."))
	g.Expect(proposed(g, "Cluster", "secretName: "+text+", namespace: "+text)).
		To(Equal("- {path: spec.secretName, kind: Secret, fields: {namespace: namespace}}"))
}

func TestWhatIsNoReference(t *testing.T) {
	for _, fields := range []string{
		"strategy: {type: object, properties: {name: {type: string, enum: [fast]}}}",
		"gate: {type: object, properties: {name: {type: string, description: What it is called.}}}",
		"port: {" + named + ", number: {type: integer}}}",
		"secret: {type: string, enum: [always, never]}",
	} {
		g := NewWithT(t)
		g.Expect(proposed(g, "Namespaced", fields)).To(BeEmpty(), fields)
	}
}
