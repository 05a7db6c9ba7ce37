package offline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// store stands in for the cluster's storage: it holds the old objects, and then the inputs.
type store struct {
	Options

	// stored are the old entries that the inputs leave or update, and deleted are the others.
	stored, inputs []*entry
	deleted        map[identity]*entry
	// before is the store without the change. It is nil unless something is stored.
	before *store
	// firstInput is the order of the first entry that is not old.
	firstInput  int
	collections map[collectionKey]*collection
	scopes      scopes
	// unreadCRDs names the kinds whose CRD the user may not read.
	unreadCRDs []string
	// kinds are those that Guards has.
	kinds []schema.GroupVersionKind
	// makers is worked out when an object is first found absent.
	makers func() []maker
	// operated is worked out when a selector first matches nothing.
	operated func() sets.Set[made]
}

// span is the orders of one file's entries, from start up to but not including end.
type span struct{ start, end int }

func newStore(ctx context.Context, inputs []*manifest.Object, options Options) *store {
	sources := slices.Concat(options.Installed, options.Old.Objects, inputs)
	s := &store{
		Options: options, firstInput: len(sources) - len(inputs), collections: map[collectionKey]*collection{},
		scopes: newScopes(withoutReplacedCRDs(sources, inputs), options.catalog), kinds: options.Guards.Kinds(),
	}
	entries := make([]*entry, len(sources))
	parallel.Each(len(sources), func(i int) {
		entries[i] = &entry{source: sources[i], order: i, old: i < s.firstInput}
		s.prepare(ctx, entries[i])
	})
	s.inputs = entries[s.firstInput:]
	var file *span
	for i, e := range entries {
		if i == 0 || i == s.firstInput || e.source.File() != entries[i-1].source.File() {
			file = &span{start: i}
		}
		e.file = file
		file.end = i + 1
	}
	s.deleted = s.deletedAmong(entries[len(options.Installed):s.firstInput])
	for _, e := range entries {
		if e.isDeleted && !e.isOutlived {
			continue
		} else if e.old && !e.isDeleted {
			s.stored = append(s.stored, e)
		}
		for _, c := range s.collectionsOf(e) {
			c.add(e)
		}
	}
	s.makers = sync.OnceValue(func() []maker { return makersAmong(slices.Concat(s.stored, s.inputs)) })
	s.operated = sync.OnceValue(func() sets.Set[made] { return madeByOperators(slices.Concat(s.stored, s.inputs)) })
	s.addSchemas(ctx, entries)
	return s
}

func (s *store) prepare(ctx context.Context, e *entry) {
	// Only the metadata changes here. Whoever changes more makes a copy.
	e.object = &unstructured.Unstructured{Object: maps.Clone(e.source.Object)}
	e.object.Object["metadata"] = runtime.DeepCopyJSONValue(e.source.Object["metadata"])
	crdschema.RepairMetadata(e.object.Object)
	dropNulls(e.object.Object["metadata"])
	if _, hasMetadata := e.object.Object["metadata"].(map[string]any); !hasMetadata {
		e.object.Object["metadata"] = map[string]any{}
	}
	if s.scopes.clusterWide[e.object.GroupVersionKind().GroupKind()] {
		e.object.SetNamespace("")
	} else if e.object.GetNamespace() == "" {
		e.object.SetNamespace(cmp.Or(e.build().Namespace, s.Namespace))
	}
	s.findKind(e)
	if !e.old {
		e.repeats = e.source.Repeats()
	}
	// No guard is ever handed a Secret.
	if e.object.GroupVersionKind().GroupKind() != contract.SecretKind.GroupKind() {
		e.err = s.findGuards(ctx, e)
	}
	e.isSound = sync.OnceValue(func() bool {
		_, wasSound := e.repaired()
		return wasSound
	})
	e.defaulted = weakly(func() (*unstructured.Unstructured, error) {
		if e.err != nil {
			return nil, e.err
		}
		object, _ := e.repaired()
		return (&view{store: s, subject: e}).withDefaults(ctx, pipeline.Request{Guards: e.guards, Object: object})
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

func (s *store) hasNone(_ context.Context, need contract.ObjectsNeed) bool {
	return s.collections[s.keyOf(need.GroupVersionKind(), need.Namespace)] == nil
}

// collection returns the entries of a kind in a namespace, which may be none.
func (s *store) collection(kind schema.GroupVersionKind, namespace string) *collection {
	if found := s.collections[s.keyOf(kind, namespace)]; found != nil {
		return found
	}
	return &collection{}
}
