package offline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// store stands in for the cluster's storage: it holds the old objects, and then the inputs.
type store struct {
	Options

	inputs []*entry
	// firstInput is the order of the first entry that is not old.
	firstInput  int
	collections map[collectionKey]*collection
	scopes      scopes
	// kinds are those that Guards has.
	kinds []schema.GroupVersionKind
	// makers is worked out when an object is first found absent.
	makers func() []maker
}

// entry is one appearance of an object in the files.
type entry struct {
	source *manifest.Object
	order  int
	old    bool
	file   *span
	// object is the source with a namespace and readable metadata; faults are what that took.
	object *unstructured.Unstructured
	faults finding.List
	guards []*pipeline.Guard
	// misnamed faults a kind that is almost a built-in one. unconverted tells of the policies for its other versions.
	misnamed, unconverted finding.List
	err                   error
	// defaulted is the object with all its defaults.
	defaulted func() (*unstructured.Unstructured, error)
	refused   bool
}

func (e *entry) String() string { return nameWithKind(e.object.GetKind(), e.object.GetName()) }

func nameWithKind(kind, name string) string { return fmt.Sprintf("%s %q", kind, name) }

func (e *entry) place() manifest.Place { return e.source.Locate(nil, language.Position{}) }

// stored is the object as others see it. If its defaults fail, its own verdict says so.
func (e *entry) stored() map[string]any {
	object, _ := e.defaulted()
	return cmp.Or(object, e.object).Object
}

func (e *entry) passedOver() bool { return len(e.guards)+len(e.misnamed)+len(e.unconverted) == 0 }

func (e *entry) hasGuard(name string) bool {
	return slices.ContainsFunc(e.guards, func(g *pipeline.Guard) bool { return g.Name == name })
}

// span is the orders of one file's entries, from start up to but not including end.
type span struct{ start, end int }

func newStore(ctx context.Context, inputs []*manifest.Object, options Options) *store {
	sources := slices.Concat(options.Old.Objects, inputs)
	s := &store{
		Options: options, firstInput: len(options.Old.Objects), collections: map[collectionKey]*collection{},
		scopes: newScopes(sources, options.catalog), kinds: options.Guards.Kinds(),
	}
	entries := make([]*entry, len(sources))
	parallel.Each(len(sources), func(i int) {
		entries[i] = &entry{source: sources[i], order: i, old: i < s.firstInput}
		s.prepare(ctx, entries[i])
	})
	var file *span
	for i, e := range entries {
		if i == 0 || i == s.firstInput || e.source.File() != entries[i-1].source.File() {
			file = &span{start: i}
		}
		e.file = file
		file.end = i + 1
		for _, c := range s.collectionsOf(e) {
			c.add(e)
		}
	}
	s.inputs = entries[s.firstInput:]
	s.makers = sync.OnceValue(func() []maker { return makersAmong(entries) })
	s.addSchemas(ctx, entries)
	return s
}

func (s *store) prepare(ctx context.Context, e *entry) {
	// Only the metadata changes here. Whoever changes more makes a copy.
	e.object = &unstructured.Unstructured{Object: maps.Clone(e.source.Object)}
	e.object.Object["metadata"] = runtime.DeepCopyJSONValue(e.source.Object["metadata"])
	e.faults = crdschema.DecodeMetadata(e.object)
	if s.scopes.clusterWide[e.object.GroupVersionKind().GroupKind()] {
		e.object.SetNamespace("")
	} else if e.object.GetNamespace() == "" {
		e.object.SetNamespace(s.Namespace)
	}
	// No guard is ever handed a Secret.
	if e.object.GroupVersionKind().GroupKind() != contract.SecretKind.GroupKind() {
		e.err = s.findGuards(ctx, e)
	}
	e.defaulted = sync.OnceValues(func() (object *unstructured.Unstructured, err error) {
		if e.err != nil {
			return nil, e.err
		}
		object = e.object.DeepCopy()
		decode(object, e.guards)
		p := pipeline.Pipeline{Facts: &view{store: s, subject: e}}
		return p.Defaulted(ctx, pipeline.Request{Guards: e.guards, Object: object})
	})
}

type collectionKey struct {
	kind      schema.GroupKind
	namespace string
}

func (s *store) keyOf(kind schema.GroupVersionKind, namespace string) collectionKey {
	if s.scopes.clusterWide[kind.GroupKind()] {
		namespace = ""
	}
	return collectionKey{kind.GroupKind(), namespace}
}

// collectionsOf returns those that hold an entry: its namespace's, and that of all namespaces.
func (s *store) collectionsOf(e *entry) (collections []*collection) {
	own := s.keyOf(e.object.GroupVersionKind(), e.object.GetNamespace())
	for _, key := range slices.Compact([]collectionKey{own, {own.kind, metav1.NamespaceAll}}) {
		if s.collections[key] == nil {
			s.collections[key] = newCollection(key.namespace != e.object.GetNamespace())
		}
		collections = append(collections, s.collections[key])
	}
	return collections
}

// refuse takes an input out of what is stored. No input may be being judged.
func (s *store) refuse(e *entry) {
	e.refused = true
	for _, c := range s.collectionsOf(e) {
		c.refusals++
	}
}

// collection returns the entries of a kind in a namespace, which may be none.
func (s *store) collection(kind schema.GroupVersionKind, namespace string) *collection {
	if found := s.collections[s.keyOf(kind, namespace)]; found != nil {
		return found
	}
	return newCollection(false)
}
