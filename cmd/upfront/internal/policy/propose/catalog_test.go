package propose_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/cmd/upfront/internal/policy/propose"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/test/cases"
	entries "upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/guards/declared"
)

// sample returns an object that has every field of a schema, so that a path with wildcards finds all that it stands for.
func sample(props *apiextensionsv1.JSONSchemaProps) any {
	if props.Items != nil && props.Items.Schema != nil {
		return []any{sample(props.Items.Schema)}
	}
	fields := map[string]any{}
	for name, field := range props.Properties {
		if field.Type != "boolean" && field.Type != "integer" {
			fields[name] = sample(&field)
		}
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		fields["ANY"] = sample(props.AdditionalProperties.Schema)
	}
	return fields
}

// byField groups references by the fields of object that they stand for. A reference and its name are one field.
func byField(g *WithT, object any, references []v1alpha1.Reference) map[string][]v1alpha1.Reference {
	fields := map[string][]v1alpha1.Reference{}
	for _, r := range references {
		pattern, err := fieldpath.ParsePattern(r.Path)
		g.Expect(err).NotTo(HaveOccurred())
		for _, path := range pattern.Find(object) {
			field := strings.NewReplacer("[0]", "[*]", "ANY", "*").Replace(strings.TrimSuffix(path.String(), ".name"))
			name := "name"
			if r.Fields != nil && r.Fields.Name != "" {
				name, field = r.Fields.Name, field+"."+r.Fields.Name
			}
			// With suffixes, the field is not itself the name of what is written.
			if len(r.Suffixes) == 0 && !strings.HasPrefix(field, "metadata") && canName(object, path, name) {
				fields[field] = append(fields[field], r)
			}
		}
	}
	return fields
}

// canName is false where a wildcard has found an object that has no field for a name.
func canName(value any, path fieldpath.Path, name string) bool {
	for _, step := range path {
		if items, isList := value.([]any); isList {
			value = items[0]
		} else {
			value = value.(map[string]any)[step.Key]
		}
	}
	fields, isObject := value.(map[string]any)
	return isObject && (len(fields) == 0 || fields[name] != nil)
}

func kindsOf(references []v1alpha1.Reference) (kinds []string) {
	for _, r := range references {
		for _, kind := range append([]v1alpha1.ReferencedKind{r.ReferencedKind}, r.OtherKinds...) {
			kinds = append(kinds, kind.Kind)
		}
	}
	return kinds
}

// outcome compares what is declared for a field with what is proposed.
func outcome(declared, active, doubtful []v1alpha1.Reference) string {
	written := slices.ContainsFunc(declared, func(r v1alpha1.Reference) bool { return r.Written })
	switch {
	case written && len(active) > 0:
		return "written, active"
	case written:
		return "written, not active"
	case len(declared) == 0 && len(active) > 0:
		return "undeclared, active"
	case len(declared) == 0:
		return "undeclared, doubtful"
	case len(active) > 0 && slices.Contains(kindsOf(declared), active[0].Kind):
		return "declared, active"
	case len(active) > 0:
		return "declared, active with another kind"
	case len(doubtful) > 0:
		return "declared, doubtful"
	}
	return "declared, missed"
}

// declaredFor returns what the entry says that a kind reads, and what the whole catalog says that it writes.
func declaredFor(t *testing.T, entry *entries.Entry, kind runtimeschema.GroupVersionKind) []v1alpha1.Reference {
	t.Helper()
	references := slices.DeleteFunc(slices.Clone(entry.Policy.Spec.References), func(r v1alpha1.Reference) bool {
		return r.Written || (len(r.For) > 0 && !slices.Contains(r.For, kind.Kind))
	})
	for _, writer := range loaded(t).Writers {
		// Under an annotation it is another operator that writes, as cert-manager does for a Gateway.
		annotated := slices.ContainsFunc(writer.Names.When, func(c fieldpath.Condition) bool { return slices.Contains(c.Steps, "annotations") })
		if writer.Kind.GroupKind() == kind.GroupKind() && !annotated {
			path := fieldpath.Pattern(writer.Names.Steps).String()
			references = append(references, v1alpha1.Reference{Declaration: v1alpha1.Declaration{Path: path}, Written: true, Suffixes: writer.Suffixes})
		}
	}
	return references
}

// outcomes returns the fields, as "KIND PATH", by outcome. Kinds that the catalog does not match are left out.
func outcomes(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition) (fields map[string][]string, kinds int) {
	t.Helper()
	g, fields := NewWithT(t), map[string][]string{}
	for _, crd := range crds {
		version := crd.Spec.Versions[slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
		kind := kindOf(crd, version.Name)
		for _, entry := range loaded(t).Entries {
			if !slices.Contains(entry.Kinds(), kind) {
				continue
			}
			kinds++
			proposal, err := propose.For([]*apiextensionsv1.CustomResourceDefinition{crd})
			g.Expect(err).NotTo(HaveOccurred())
			proposed := map[bool][]v1alpha1.Reference{}
			for _, guess := range proposal.References {
				proposed[guess.Doubt == ""] = append(proposed[guess.Doubt == ""], guess.Reference)
			}
			object := sample(version.Schema.OpenAPIV3Schema)
			active, doubtful := byField(g, object, proposed[true]), byField(g, object, proposed[false])
			declared := byField(g, object, declaredFor(t, entry, kind))
			all := maps.Clone(declared)
			maps.Copy(all, active)
			maps.Copy(all, doubtful)
			for _, field := range slices.Sorted(maps.Keys(all)) {
				class := outcome(declared[field], active[field], doubtful[field])
				fields[class] = append(fields[class], kind.Kind+" "+field)
			}
		}
	}
	return fields, kinds
}

// undeclared explains the active proposals that the catalog lacks. The first match counts. These classes are model-labelled.
var undeclared = []struct{ class, fields string }{
	{"the operator ignores it", `^Prometheus spec\.thanos\.grpcServerTlsConfig\.|^TriggerAuthentication spec\.awsSecretManager\.credentials\.accessToken\.`},
	{"it is passed on to a pod, a claim or an Ingress", `\.volumes\[|\.podTemplate\.|^Pooler spec\.template\.|\.(storage|priority|ingress)ClassName$`},
	{"the catalog omits it", `^Prometheus spec\.scrapeClasses\[\*\]\.authorization\.|\.hashiCorpVault\.credential\.serviceAccountName$`},
}

// measure logs the figures of docs/guides/declarations.md.
func measure(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition) map[string][]string {
	t.Helper()
	fields, kinds := outcomes(t, crds)
	t.Logf("kinds: %d", kinds)
	for _, class := range slices.Sorted(maps.Keys(fields)) {
		if t.Logf("%s: %d", class, len(fields[class])); class != "declared, active" {
			t.Log(strings.Join(fields[class], "\n"))
		}
	}
	NewWithT(t).Expect(fields["written, active"]).To(BeEmpty())
	return fields
}

func TestProposalsAgreeWithTheCatalog(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("UPFRONT_MORE_CRDS", "")
	fields := measure(t, publicCRDs(t))
	g.Expect(fields["written, not active"]).NotTo(BeEmpty())
	g.Expect(fields["declared, active with another kind"]).To(BeEmpty())
	g.Expect(len(fields["declared, active"])).To(BeNumerically(">=", 537))
	g.Expect(len(fields["declared, missed"])).To(BeNumerically("<=", 3))
	left := fields["undeclared, active"]
	for _, label := range undeclared {
		before := len(left)
		left = slices.DeleteFunc(left, regexp.MustCompile(label.fields).MatchString)
		t.Logf("undeclared, and %s: %d", label.class, before-len(left))
	}
	g.Expect(left).To(BeEmpty(), "read these, and mend the heuristic or the catalog, or else give them a class")
}

func TestProposalsForOtherCRDs(t *testing.T) {
	paths := filepath.SplitList(os.Getenv("UPFRONT_MORE_CRDS"))
	if len(paths) == 0 {
		t.Skip("UPFRONT_MORE_CRDS is not set")
	}
	crds, err := propose.FromFiles(manifest.Read(paths, nil))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Setenv("UPFRONT_MORE_CRDS", "")
	for _, public := range publicCRDs(t) {
		crds = slices.DeleteFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Name == public.Name })
	}
	measure(t, crds)
}

// publicCRDs also reads the files or folders in UPFRONT_MORE_CRDS, such as an operator's own checkout.
func publicCRDs(t *testing.T) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	text := strings.Join(slices.Collect(maps.Values(cases.Public(t, "crds/*.yaml"))), "\n---\n")
	paths := append([]string{manifest.Stdin}, filepath.SplitList(os.Getenv("UPFRONT_MORE_CRDS"))...)
	crds, err := propose.FromFiles(manifest.Read(paths, strings.NewReader(text)))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return crds
}

func TestEveryPathIsInTheRealCRD(t *testing.T) {
	g := NewWithT(t)
	schemas := declared.Schemas{}
	for _, crd := range publicCRDs(t) {
		for _, version := range crd.Spec.Versions {
			kind := kindOf(crd, version.Name)
			g.Expect(discovery.GuessResource(kind.GroupKind()).Resource).To(Equal(crd.Spec.Names.Plural), "the chart's rights rest on this")
			var err error
			schemas[kind], err = schema.New(crd, version.Name)
			g.Expect(err).NotTo(HaveOccurred())
		}
	}
	for _, entry := range loaded(t).Entries {
		t.Run(entry.Name, func(t *testing.T) { NewWithT(t).Expect(entry.Declared.UnknownPaths(schemas)).To(BeEmpty()) })
	}
}

func kindOf(crd *apiextensionsv1.CustomResourceDefinition, version string) runtimeschema.GroupVersionKind {
	return runtimeschema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}
}

func loaded(t *testing.T) *entries.Catalog {
	t.Helper()
	all, err := entries.Load()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return all
}
