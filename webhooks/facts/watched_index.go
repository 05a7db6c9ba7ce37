package facts

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/policies/contract"
)

// watchedIndex is an index that a watch keeps up to date, one object at a time.
type watchedIndex struct {
	informer *informers.Handle
	// holders are the kinds whose policies have asked. The lock of Versions guards them.
	holders sets.Set[schema.GroupKind]

	mu    sync.RWMutex
	index *index[toolscache.ObjectName]
}

type indexKey struct {
	watch      objectsKey
	reading    string
	everywhere bool
}

// selected is watched for a need with Fields and a selection. Its time does not grow with what it leaves out.
func (v *Versions) selected(
	ctx context.Context, judged schema.GroupKind, need contract.ObjectsNeed,
) (objects []*informers.Object, known bool) {
	informer, known := v.synced(ctx, judged, need)
	if informer == nil {
		return nil, known
	}
	need.Namespace = informer.Resource.Scope(need.Namespace)
	s := selectionOf(need)
	x := v.holdIndex(judged, need, s.reading, informer)
	if !x.informer.HasSynced() {
		return nil, false
	}
	x.mu.RLock()
	names := x.index.find(need.Namespace, s)
	x.mu.RUnlock()
	for _, name := range names {
		if object := informer.Get(name); object != nil {
			objects = append(objects, object)
		}
	}
	slices.SortFunc(objects, informers.ByName)
	return objects, true
}

func (v *Versions) holdIndex(
	judged schema.GroupKind, need contract.ObjectsNeed, r reading, watch *informers.Handle,
) *watchedIndex {
	everywhere := need.Namespace == ""
	need.Namespace = ""
	key := indexKey{keyOf(need), r.String(), everywhere}
	v.mu.Lock()
	defer v.mu.Unlock()
	x := v.indexes[key]
	if x == nil || x.informer.Resource != watch.Resource {
		if x != nil {
			x.informer.Release()
		}
		x = &watchedIndex{holders: sets.New[schema.GroupKind](), index: newIndex[toolscache.ObjectName](r)}
		// No change is filed before the informer is known.
		x.mu.Lock()
		x.informer = v.pool.AcquireProjection(watch.Resource, key.watch.fields, need.Project,
			func(name toolscache.ObjectName) { x.file(name, everywhere) })
		x.mu.Unlock()
		v.indexes[key] = x
	}
	x.holders.Insert(judged)
	return x
}

func (x *watchedIndex) file(name toolscache.ObjectName, everywhere bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	object, scope := x.informer.Get(name), name.Namespace
	if everywhere {
		scope = ""
	}
	if object == nil {
		x.index.remove(name)
	} else {
		x.index.put(name, scope, contentOf(object))
	}
}

func contentOf(object *informers.Object) (content map[string]any) {
	utilruntime.Must(json.Unmarshal(object.Content, &content)) // The informer has encoded it.
	return content
}

// releaseIndexes needs the lock.
func (v *Versions) releaseIndexes(judged schema.GroupKind) {
	for key, x := range v.indexes {
		if x.holders.Delete(judged).Len() == 0 {
			x.informer.Release()
			delete(v.indexes, key)
		}
	}
}
