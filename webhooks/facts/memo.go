package facts

import (
	"context"
	"sync"
	"sync/atomic"

	authnv1 "k8s.io/api/authentication/v1"
	authzv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
)

// Memo is the Source of one request. Each fact is read once and each document is
// parsed once, however many guards and waivers ask for it.
type Memo struct {
	Directory

	source    Source
	tables    *memoTables
	allAccess bool
}

type memoTables struct {
	documents memoTable[documentKey, parseResult]
	secrets   memoTable[objectsKey, contract.Secret]
	objects   memoTable[listKey, contract.Objects]
	kinds     memoTable[objectsKey, contract.Kind]
	access    memoTable[accessKey, contract.Access]
}

type objectsKey struct {
	kind             schema.GroupVersionKind
	namespace, name  string
	fields, selector string
	reference        bool
	forWriters       bool
	fromWatchCache   bool
}

// listKey tells needs apart within a request. The caches keep whole lists.
type listKey struct {
	objectsKey

	selection             selectionKey
	isWatched, unlessMade bool
}

func keyOf(n contract.ObjectsNeed) objectsKey {
	key := objectsKey{
		kind: n.GroupVersionKind(), namespace: n.Namespace, name: n.Name, selector: n.ListSelector,
		reference: n.Reference, forWriters: n.ForWriters, fromWatchCache: n.FromWatchCache,
	}
	if n.Fields != nil {
		key.fields = fieldpath.Key(n.Fields...)
	}
	return key
}

// selectionKey is a comparable contract.Selection.
type selectionKey struct {
	selector, selects, value, at, namesake string
	near                                   contract.Nearness
}

func selectionKeyOf(s contract.Selection) selectionKey {
	if !s.Narrows() {
		return selectionKey{}
	}
	return selectionKey{
		selector: string(s.Selector), selects: string(s.Selects), value: string(s.Value),
		at: fieldpath.Key(s.ComparedPath()), namesake: s.Namesake, near: s.Near,
	}
}

func secretKeyOf(n contract.SecretNeed) objectsKey {
	return objectsKey{kind: contract.SecretKind, namespace: n.Namespace, name: n.Name}
}

// accessKey has no user, since a request has one.
type accessKey struct {
	resource authzv1.ResourceAttributes
	url      authzv1.NonResourceAttributes
}

// Memoize returns source behind a Memo, unless it is one.
func Memoize(source Source) *Memo {
	if memo, ok := source.(*Memo); ok {
		return memo
	}
	return &Memo{Directory: source, source: source, tables: &memoTables{}}
}

// WithAllAccess returns the same facts, except that every access is granted.
func (m *Memo) WithAllAccess() *Memo {
	return &Memo{Directory: m.source, source: m.source, tables: m.tables, allAccess: true}
}

// Secret implements Source.
func (m *Memo) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	read := func() (*contract.Secret, error) { return m.source.Secret(ctx, need) }
	return m.tables.secrets.get(ctx, secretKeyOf(need), read)
}

// Objects implements Source. It applies the need's selection, which the source may have left to it.
func (m *Memo) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	key := listKey{keyOf(need), selectionKeyOf(need.Selection), need.IsWatched(), need.UnlessMade}
	return m.tables.objects.get(ctx, key, func() (*contract.Objects, error) {
		list, err := m.source.Objects(ctx, need)
		if err != nil || list == nil || list.Narrowed || !need.Narrows() {
			return list, err
		}
		return list.Subset(Select(list, need)), nil
	})
}

// Kind implements Source.
func (m *Memo) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	read := func() (*contract.Kind, error) { return m.source.Kind(ctx, need) }
	return m.tables.kinds.get(ctx, objectsKey{kind: need.GroupVersionKind(), reference: need.Reference}, read)
}

// Access implements Source.
func (m *Memo) Access(ctx context.Context, user authnv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	if m.allAccess {
		return &contract.Access{Allowed: true}, nil
	}
	resource, url := need.Attributes()
	key := accessKey{ptr.Deref(resource, authzv1.ResourceAttributes{}), ptr.Deref(url, authzv1.NonResourceAttributes{})}
	return m.tables.access.get(ctx, key, func() (*contract.Access, error) { return m.source.Access(ctx, user, need) })
}

type memoTable[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct {
	// turn is full while one caller reads.
	turn chan struct{}
	// value is set once it has been read, even if that has left it unknown.
	value atomic.Pointer[*V]
}

// get keeps no error, which may be only the end of one guard's time. It waits for another's read until ctx ends.
func (t *memoTable[K, V]) get(ctx context.Context, key K, read func() (*V, error)) (*V, error) {
	t.mu.Lock()
	if t.entries == nil {
		t.entries = map[K]*memoEntry[V]{}
	}
	entry := t.entries[key]
	if entry == nil {
		entry = &memoEntry[V]{turn: make(chan struct{}, 1)}
		t.entries[key] = entry
	}
	t.mu.Unlock()

	if value := entry.value.Load(); value != nil {
		return *value, nil
	}
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if value := entry.value.Load(); value != nil {
		return *value, nil
	}
	value, err := read()
	if err == nil {
		entry.value.Store(&value)
	}
	return value, err
}
