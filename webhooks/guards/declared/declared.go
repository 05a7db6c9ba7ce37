// Package declared compiles the references and documents of a Policy into the parameters
// of policies/upfront/declared, which interprets them, and into the writers that they declare.
package declared

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Folder is that of policies/ which has the interpreter.
const Folder = "upfront/declared"

// Declarations are those of one Policy, compiled.
type Declarations struct {
	kinds      []schema.GroupVersionKind
	references []reference
	documents  []document
}

// These are the declarations as they were written, with what Rego should not have to work out for each request.
type (
	reference struct {
		v1alpha1.Reference

		Selection fieldpath.Selection `json:"selection"`
		// Targets starts with the default one.
		Targets []target `json:"targets"`
	}
	document struct {
		v1alpha1.Document

		Selection fieldpath.Selection `json:"selection"`
	}
	target struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Group      string `json:"group"`
		Resource   string `json:"resource"`
	}
)

func (t target) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(t.APIVersion, t.Kind)
}

func (t target) hasKeys() bool {
	return t.kind() == contract.SecretKind || t.kind() == contract.ConfigMapKind
}

func appliesTo(d v1alpha1.Declaration, kind schema.GroupVersionKind) bool {
	return len(d.For) == 0 || slices.Contains(d.For, kind.Kind)
}

var interpreter = sync.OnceValues(func() (*engine.Policy, error) {
	source, err := policies.Source(Folder)
	if err != nil {
		return nil, err
	}
	return engine.Compile(source)
})

// Judges reports whether a declaration can find a fault in a kind.
func (d *Declarations) Judges(kind schema.GroupVersionKind) bool {
	return len(d.read(kind))+len(d.embedded(kind)) > 0
}

// ReadsKeys reports whether a kind has a reference to a Secret or a ConfigMap.
func (d *Declarations) ReadsKeys(kind schema.GroupVersionKind) bool {
	return slices.ContainsFunc(d.read(kind), func(r reference) bool { return slices.ContainsFunc(r.Targets, target.hasKeys) })
}

func (d *Declarations) read(kind schema.GroupVersionKind) []reference {
	return slices.DeleteFunc(slices.Clone(d.references), func(r reference) bool { return r.Written || !appliesTo(r.Declaration, kind) })
}

func (d *Declarations) embedded(kind schema.GroupVersionKind) []document {
	return slices.DeleteFunc(slices.Clone(d.documents), func(doc document) bool { return !appliesTo(doc.Declaration, kind) })
}

// Rules returns what judges a kind by its declarations, or nil if it has none.
func (d *Declarations) Rules(kind schema.GroupVersionKind) (rules pipeline.Rules, err error) {
	if !d.Judges(kind) {
		return rules, nil
	}
	program, err := interpreter()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(map[string]any{"references": d.read(kind), "documents": d.embedded(kind)})
	if err != nil {
		return nil, err
	}
	var parameters map[string]any
	if err := json.Unmarshal(text, &parameters); err != nil {
		return nil, err
	}
	bound, err := engine.Bind(program, parameters)
	return pipeline.Rego(bound), err
}

// Writers returns the references that are marked as written, for each kind in the first of its versions.
func (d *Declarations) Writers() (writers []facts.Writer) {
	for i, kind := range d.kinds {
		if slices.ContainsFunc(d.kinds[:i], func(earlier schema.GroupVersionKind) bool { return earlier.GroupKind() == kind.GroupKind() }) {
			continue
		}
		for _, r := range d.references {
			if r.Written && appliesTo(r.Declaration, kind) {
				fields := cmp.Or(r.Fields, &v1alpha1.ReferenceFields{})
				writers = append(writers, facts.Writer{
					Kind: kind, Writes: r.Kind, Names: r.Selection, NameField: cmp.Or(fields.Name, "name"), Suffixes: r.Suffixes,
					NamespaceField: cmp.Or(fields.Namespace, "namespace"), Namespace: r.Namespace,
					Elsewhere: r.Namespace != "" || (fields.Namespace != "" && fields.Namespace != "-"),
				})
			}
		}
	}
	return writers
}

// Reads returns what upfront must be allowed to read for the declarations, apart from Secrets. Name is "*" for a read by name.
func (d *Declarations) Reads() (reads []contract.ObjectsNeed) {
	for _, writer := range d.Writers() {
		reads = append(reads, contract.ObjectNeed(writer.Kind, "", ""))
	}
	for _, r := range d.references {
		for _, t := range r.Targets {
			if !r.Written && t.kind() != contract.SecretKind {
				reads = append(reads, contract.ObjectNeed(t.kind(), "", "*"))
			}
		}
	}
	return reads
}
