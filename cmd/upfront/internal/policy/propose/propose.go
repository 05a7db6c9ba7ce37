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
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/webhooks/guards"
)

// Proposal is the declarations for some kinds.
type Proposal struct {
	kinds                 []schema.GroupVersionKind
	references, documents []guess
	// plurals has those that cannot be guessed from the kind.
	plurals []string
}

// guess is one declaration. A document has only a path and a format.
type guess struct {
	v1alpha1.Reference

	// doubt, if there is one, says why the declaration is commented out.
	doubt string
}

// For reads each CRD in the version that it stores, or else in the first that it serves.
func For(crds CRDs) (*Proposal, error) {
	p := &Proposal{}
	for _, crd := range crds {
		root := &field{clusterScoped: crd.Spec.Scope == apiextensionsv1.ClusterScoped}
		kind := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
		for _, version := range crd.Spec.Versions {
			hasSchema := version.Schema != nil && version.Schema.OpenAPIV3Schema != nil
			if version.Served && hasSchema && (version.Storage || root.schema == nil) {
				root.schema, root.owner = version.Schema.OpenAPIV3Schema, kind.WithVersion(version.Name)
			}
		}
		if root.schema == nil {
			return nil, fmt.Errorf("CRD %q serves no version with a schema", crd.Name)
		}
		p.kinds = append(p.kinds, root.owner)
		if discovery.GuessResource(kind).Resource != crd.Spec.Names.Plural {
			p.plurals = append(p.plurals, fmt.Sprintf("%v=%s", kind, crd.Spec.Names.Plural))
		}
		for _, part := range root.parts() {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, part.name) {
				p.visit(part)
			}
		}
	}
	return p, nil
}

func (p *Proposal) visit(f *field) {
	references := f.references()
	p.references = append(p.references, references...)
	p.documents = append(p.documents, f.documents()...)
	for _, part := range f.parts() {
		// The parts of a reference have been told with it.
		if len(references) == 0 || part.schema.Type != "string" {
			p.visit(part)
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

func (f *field) declaration() v1alpha1.Declaration {
	return v1alpha1.Declaration{Path: f.path.String(), For: []string{f.owner.Kind}}
}

func (f *field) parts() (parts []*field) {
	add := func(step, name, description string, props *apiextensionsv1.JSONSchemaProps) {
		path := append(slices.Clip(f.path), step)
		if _, err := fieldpath.ParsePattern(path.String()); err == nil {
			parts = append(parts, &field{props, path, name, oneLine(description), f, f.owner, f.clusterScoped})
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

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Summary tells what the proposal holds.
func (p *Proposal) Summary() string {
	all := slices.Concat(p.references, p.documents)
	if len(all) == 0 {
		return "The schema shows no reference and no document, so add your own to policy.yaml."
	}
	sure := slices.DeleteFunc(slices.Clone(all), func(g guess) bool { return g.doubt != "" })
	return fmt.Sprintf("Declarations in policy.yaml: %d, and %d commented out as doubtful. "+
		"It only warns until you change its mode.", len(sure), len(all)-len(sure))
}

// Manifest returns the Policy, with each doubtful declaration commented out below its reason.
func (p *Proposal) Manifest(name string) []byte {
	var text bytes.Buffer
	text.WriteString("# These are guesses from a schema. " +
		"Compare them with what the operator does, and then set the mode to enforce.\n")
	fmt.Fprintf(&text, "apiVersion: %s\nkind: Policy\nmetadata:\n  name: %q\n", v1alpha1.GroupVersion, name)
	if len(p.plurals) > 0 {
		fmt.Fprintf(&text, "  annotations: {%s: %q}\n", guards.PluralsAnnotation, strings.Join(p.plurals, ","))
	}
	text.WriteString("spec:\n  mode: warn\n  match:\n    kinds:\n")
	for _, kind := range p.kinds {
		fmt.Fprintf(&text, "      - %s\n", flow(referenceTo(kind.GroupVersion().String(), kind.Kind)))
	}
	p.writeList(&text, "references", p.references)
	p.writeList(&text, "documents", p.documents)
	return text.Bytes()
}

func (p *Proposal) writeList(text *bytes.Buffer, name string, guesses []guess) {
	if len(guesses) > 0 {
		fmt.Fprintf(text, "  %s:\n", name)
	}
	for _, g := range guesses {
		if len(p.kinds) == 1 {
			g.For = nil
		}
		line := flow(g.Reference)
		if g.Kind == "" {
			line = flow(v1alpha1.Document{Declaration: g.Declaration, Syntax: g.Syntax})
		}
		if g.doubt == "" {
			fmt.Fprintf(text, "    - %s\n", line)
		} else {
			fmt.Fprintf(text, "    # %s\n    # - %s\n", finding.Printable(g.doubt), finding.Printable(line))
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

var (
	// format matches the name of any language that config is written in.
	format      = "(" + strings.Join(language.TreeFormats(), "|") + ")"
	namesFormat = regexp.MustCompile(`(?i)\b` + format + `\b`)
	// saysFormat is surer than a mere mention, which may be of a log's format or of a file's name.
	saysFormat = regexp.MustCompile(`(?i)\b(in|as|is|valid|inline|raw) ` + format + `\b[^.]|` +
		`\b(in|as) ` + format + `\.?$|\b` + format + `[- ](format|encoded|string|document|config)`)
	configName = regexp.MustCompile(`(?i)(config|configuration|settings|values|` + format + `)$`)
	notText    = regexp.MustCompile(`(?i)\b(path|name|key|url) (of|to|in)\b|\bformat of\b`)
)

func (f *field) documents() []guess {
	isFreeText := f.schema.Type == "string" && len(f.schema.Enum) == 0 && f.schema.Pattern == ""
	suffix := configName.FindString(f.name)
	if !isFreeText || suffix == "" || notText.MatchString(f.description) {
		return nil
	}
	g := guess{Reference: v1alpha1.Reference{Declaration: f.declaration()}}
	g.Format = strings.ToLower(namesFormat.FindString(f.description + " " + suffix))
	if g.Format == "" {
		g.Format = string(language.YAML)
		g.doubt = "It may embed config, but nothing says in which format."
	} else if !saysFormat.MatchString(f.description) && !namesFormat.MatchString(suffix) {
		g.doubt = "Its description only mentions the format."
	}
	return []guess{g}
}
