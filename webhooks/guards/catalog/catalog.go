// Package catalog reads the ready-made policies in policies/catalog. An entry is a policy folder, as a user would write one.
package catalog

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The annotations of an entry's Policy. The last two list kinds as Kind.group.
const (
	DescriptionAnnotation = "upfront.dev/description"
	// ReadFromAnnotation names the releases of the operator that the entry describes.
	ReadFromAnnotation = "upfront.dev/read-from"
	// ReadsAnnotation lists what a Policy's Rego reads, where its text does not tell.
	ReadsAnnotation = "upfront.dev/reads"
	// ClusterScopedAnnotation stands in for discovery where there is no cluster.
	ClusterScopedAnnotation = "upfront.dev/cluster-scoped"
)

// Catalog is all entries, by name.
type Catalog struct {
	Entries []*Entry
	// Writers are those of every entry, on or off, and of writers.yaml.
	Writers []facts.Writer
}

// Entry is one folder of the catalog.
type Entry struct {
	Name string
	// Policy has no modules; Source returns them.
	Policy   *v1alpha1.Policy
	Declared *declared.Declarations
	// Rego compiles the entry's modules when it is first called. It returns nil if there are none.
	Rego func() (*engine.Policy, error)
}

// Load reads the catalog once.
var Load = sync.OnceValues(func() (*Catalog, error) {
	files, err := fs.Glob(policies.Files, "catalog/*/policy.yaml")
	if err != nil {
		return nil, err
	}
	files = append(files, "catalog/writers.yaml")
	entries, errs := make([]*Entry, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) { entries[i], errs[i] = read(files[i]) })
	c := &Catalog{Entries: entries[:len(entries)-1]}
	for i, entry := range entries {
		if errs[i] != nil {
			return nil, fmt.Errorf("%s: %w", files[i], errs[i])
		}
		c.Writers = append(c.Writers, entry.Declared.Writers()...)
	}
	return c, nil
})

func read(file string) (*Entry, error) {
	text, err := policies.Files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	e := &Entry{Name: path.Base(path.Dir(file))}
	if e.Policy, err = decode(text); err != nil {
		return nil, err
	}
	declarations, faults := declared.Compile(&e.Policy.Spec)
	if len(faults) > 0 {
		return nil, fmt.Errorf("%v", faults)
	}
	e.Declared, e.Rego = declarations, sync.OnceValues(func() (policy *engine.Policy, err error) {
		source, err := e.Source()
		if err != nil || len(source.Modules) == 0 {
			return policy, err
		}
		return engine.Compile(source)
	})
	return e, nil
}

// decode reads YAML as a user's manifest is read, where a key may override a merged one. An unknown field is an error.
func decode(text []byte) (*v1alpha1.Policy, error) {
	parsed, err := language.ParseManifest(language.YAML, string(text))
	if err != nil {
		return nil, err
	}
	object, _ := parsed.Value.(map[string]any)
	policy := &v1alpha1.Policy{}
	return policy, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object, policy, true)
}

// Entry returns the entry that has a name.
func (c *Catalog) Entry(name string) (*Entry, error) {
	names := c.Names()
	if i := slices.Index(names, name); i >= 0 {
		return c.Entries[i], nil
	}
	if nearest, found := suggest.Nearest(name, names); found {
		return nil, fmt.Errorf("the catalog has no entry %q; did you mean %q?", name, nearest)
	}
	return nil, fmt.Errorf("the catalog has no entry %q; use one of %s", name, strings.Join(names, ", "))
}

// Names returns those of the entries.
func (c *Catalog) Names() (names []string) {
	for _, entry := range c.Entries {
		names = append(names, entry.Name)
	}
	return names
}

// Folder is the entry's within policies.Files. It also names the entry's guards, as no Policy can be named.
func (e *Entry) Folder() string { return "catalog/" + e.Name }

// Source returns the entry's Rego, with the libraries that it uses. It may have no modules.
func (e *Entry) Source() (engine.Source, error) { return policies.Source(e.Folder()) }

// Kinds returns those that the entry matches. Of a kind's versions, the first that is served counts.
func (e *Entry) Kinds() (kinds []schema.GroupVersionKind) {
	for _, match := range e.Policy.Spec.Match.Kinds {
		kinds = append(kinds, schema.FromAPIVersionAndKind(match.APIVersion, match.Kind))
	}
	return kinds
}

// HasRego reports whether the entry has any module.
func (e *Entry) HasRego() bool {
	modules, _ := fs.Glob(policies.Files, e.Folder()+"/*.rego") // The pattern is well formed.
	return len(modules) > 0
}

// Guard returns what judges one of the entry's kinds, in every namespace, and refuses.
func (e *Entry) Guard(kind schema.GroupVersionKind) (*pipeline.Guard, error) {
	guard := &pipeline.Guard{
		Name: e.Folder(), Origin: pipeline.Catalog, Match: pipeline.Match{Kind: kind, SkipDependents: true}, ReadsKeys: e.Declared.ReadsKeys(kind),
		Action: pipeline.Enforce, Ratchet: pipeline.RatchetFindings, OnError: pipeline.FailOpen, Role: pipeline.RoleGuard,
	}
	rego, err := e.Rego()
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", e.Folder(), err)
	}
	if guard.Rules, err = e.Declared.Rules(kind); rego != nil {
		guard.Rules, guard.ReadsKeys = pipeline.Join(pipeline.Rego(rego), guard.Rules), guard.ReadsKeys || engine.ReadsKeys(rego)
	}
	if e.Name == Workloads {
		adaptToWorkload(guard)
	}
	return guard, err
}

// KindsIn returns the kinds that an annotation of policy lists.
func KindsIn(policy *v1alpha1.Policy, annotation string) (kinds []schema.GroupKind) {
	for name := range strings.FieldsFuncSeq(policy.Annotations[annotation], func(r rune) bool { return r == ',' || r <= ' ' }) {
		kinds = append(kinds, schema.ParseGroupKind(name))
	}
	return kinds
}
