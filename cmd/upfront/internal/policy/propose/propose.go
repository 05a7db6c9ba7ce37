// Package propose suggests declarations from a CRD's schema, by the shapes, names and descriptions of its fields.
package propose

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/guards"
)

// Proposal is the declarations for some kinds.
type Proposal struct {
	References, Documents []Guess

	kinds []schema.GroupVersionKind
	// plurals has those that cannot be guessed from the kind.
	plurals []string
}

// Guess is one declaration. A document has only a path and a format.
type Guess struct {
	v1alpha1.Reference

	// Doubt, if there is one, says why the declaration is commented out.
	Doubt string
}

// For reads each CRD in the version that it stores, or else in the first that it serves.
func For(crds []*apiextensionsv1.CustomResourceDefinition) (*Proposal, error) {
	p := &Proposal{}
	for _, crd := range crds {
		versions := slices.DeleteFunc(slices.Clone(crd.Spec.Versions), func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return !v.Served || v.Schema == nil || v.Schema.OpenAPIV3Schema == nil
		})
		if len(versions) == 0 {
			return nil, fmt.Errorf("CRD %q serves no version with a schema", crd.Name)
		}
		version := versions[max(slices.IndexFunc(versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage }), 0)]
		kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		if p.kinds = append(p.kinds, kind); discovery.GuessResource(kind.GroupKind()).Resource != crd.Spec.Names.Plural {
			p.plurals = append(p.plurals, fmt.Sprintf("%v=%s", kind.GroupKind(), crd.Spec.Names.Plural))
		}
		root := &field{schema: version.Schema.OpenAPIV3Schema, owner: kind, clusterScoped: crd.Spec.Scope == apiextensionsv1.ClusterScoped}
		for _, part := range root.parts() {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, part.name) {
				p.visit(part, len(crds) > 1)
			}
		}
	}
	return p, nil
}

func (p *Proposal) visit(f *field, severalKinds bool) {
	complete := func(guesses []Guess) []Guess {
		for i := range guesses {
			if guesses[i].Path = f.path.String(); severalKinds {
				guesses[i].For = []string{f.owner.Kind}
			}
		}
		return guesses
	}
	references := f.references()
	p.References, p.Documents = append(p.References, complete(references)...), append(p.Documents, complete(f.documents())...)
	for _, part := range f.parts() {
		// The parts of a reference have been told with it.
		if len(references) == 0 || part.schema.Type != "string" {
			p.visit(part, severalKinds)
		}
	}
}

// field is a place in a schema. The items of a list have its name and its description.
type field struct {
	schema            *apiextensionsv1.JSONSchemaProps
	path              fieldpath.Pattern
	name, description string
	parent            *field

	owner         schema.GroupVersionKind
	clusterScoped bool
}

func (f *field) parts() (parts []*field) {
	add := func(step, name, description string, props *apiextensionsv1.JSONSchemaProps) {
		part := *f
		part.schema, part.path, part.name, part.parent = props, append(slices.Clip(f.path), step), name, f
		part.description = strings.Join(strings.Fields(description), " ")
		if _, err := fieldpath.ParsePattern(part.path.String()); err == nil {
			parts = append(parts, &part)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.schema.Properties)) {
		props := f.schema.Properties[name]
		add(name, name, props.Description, &props)
	}
	if items := f.schema.Items; items != nil && items.Schema != nil {
		add(fieldpath.AnyItem, f.name, f.description, items.Schema)
	}
	if values := f.schema.AdditionalProperties; values != nil && values.Schema != nil {
		add(fieldpath.AnyValue, f.name, f.description, values.Schema)
	}
	return parts
}

func doubtful(guesses []Guess) (count int) {
	for _, guess := range guesses {
		if guess.Doubt != "" {
			count++
		}
	}
	return count
}

// Summary tells what the proposal holds.
func (p *Proposal) Summary() string {
	all := slices.Concat(p.References, p.Documents)
	if len(all) == 0 {
		return "The schema shows no reference and no document, so add your own to policy.yaml."
	}
	return fmt.Sprintf("Declarations in policy.yaml: %d, and %d commented out as doubtful. It only warns until you change its mode.",
		len(all)-doubtful(all), doubtful(all))
}

// Manifest returns the Policy, with each doubtful declaration commented out below its reason.
func (p *Proposal) Manifest(name string) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "# These are guesses from a schema. Compare them with what the operator does, and then set the mode to enforce.\n"+
		"apiVersion: %s\nkind: Policy\nmetadata:\n  name: %q\n", v1alpha1.GroupVersion, name)
	if len(p.plurals) > 0 {
		fmt.Fprintf(&text, "  annotations: {%s: %q}\n", guards.PluralsAnnotation, strings.Join(p.plurals, ","))
	}
	text.WriteString("spec:\n  mode: warn\n  match:\n    kinds:\n")
	for _, kind := range p.kinds {
		fmt.Fprintf(&text, "      - %s\n", flow(v1alpha1.ReferencedKind{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}))
	}
	writeList(&text, "references", p.References)
	writeList(&text, "documents", p.Documents)
	return text.Bytes()
}

func writeList(text *bytes.Buffer, name string, guesses []Guess) {
	if len(guesses) > 0 {
		fmt.Fprintf(text, "  %s:\n", name)
	}
	for _, guess := range guesses {
		var declaration any = guess.Reference
		if guess.Kind == "" {
			declaration = v1alpha1.Document{Declaration: guess.Declaration, Syntax: guess.Syntax}
		}
		if guess.Doubt == "" {
			fmt.Fprintf(text, "    - %s\n", flow(declaration))
		} else {
			fmt.Fprintf(text, "    # %s\n    # - %s\n", finding.Printable(guess.Doubt), finding.Printable(flow(declaration)))
		}
	}
}

// flow writes a value as YAML on one line, with the fields in the order of its type.
func flow(value any) string {
	// These cannot fail on the API's types.
	data, _ := json.Marshal(value)
	var node yaml.Node
	_ = yaml.Unmarshal(data, &node)
	var unquote func(*yaml.Node)
	unquote = func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && plainWord.MatchString(node.Value) {
			node.Style = 0
		}
		for _, part := range node.Content {
			unquote(part)
		}
	}
	unquote(&node)
	text, _ := yaml.Marshal(&node)
	return strings.TrimSpace(string(text))
}

// plainWord is too long to be one of YAML 1.1's booleans.
var plainWord = regexp.MustCompile(`^([A-Za-z][\w./-]{3,}|for|key)$`)
