package informers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/owners"
)

// Object is all that is kept of an object. Its metadata has only the namespace, the name and the resource version.
type Object struct {
	metav1.ObjectMeta

	Maker owners.Maker
	// Content is the JSON of a projection.
	Content []byte
	// ContentHash changes with Content or else, where the kind lets that be told, with anything but the status.
	ContentHash uint64
}

// ByName orders objects by namespace, and then by name.
func ByName(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

const maxWitnesses = 1024

type informer struct {
	objects cache.SharedIndexInformer
	stop    context.CancelFunc
	failure atomic.Pointer[error]
	// witnesses has, by namespace, the name of an object that was there when HasAny last looked.
	witnesses *lru.Cache
	// holders is guarded by the pool's lock.
	holders int
}

// listWatcher is the client of one resource, whose lists are Ls.
type listWatcher[L runtime.Object] interface {
	List(ctx context.Context, options metav1.ListOptions) (L, error)
	Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error)
}

// start runs an informer of objects like example, which it keeps as reduce leaves them. Client is part of parent.
func start[L runtime.Object](
	resource discovery.Resource, parent any, client listWatcher[L], example runtime.Object, reduce cache.TransformFunc,
) *informer {
	i := &informer{witnesses: lru.New(maxWitnesses)}
	i.objects = cache.NewSharedIndexInformer(cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return client.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := client.Watch(ctx, options)
			// A streaming list that fails is followed by a plain one, whose outcome counts.
			if err == nil || options.SendInitialEvents == nil {
				i.failure.Store(&err)
			}
			return events, err
		},
	}, parent), example, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	// These fail only once the informer runs.
	_ = i.objects.SetTransform(reduce)
	var logged string
	_ = i.objects.SetWatchErrorHandler(func(_ *cache.Reflector, err error) {
		i.failure.Store(&err)
		if err.Error() != logged {
			logged = err.Error()
			log.Log.Info("Cannot watch a kind", "resource", resource.GroupResource().String(), "cause", logged)
		}
	})

	var ctx context.Context
	ctx, i.stop = context.WithCancel(context.Background())
	go i.objects.RunWithContext(ctx)
	return i
}

// Err says why the informer is not watching, as for want of a grant. It keeps trying, with backoff.
func (i *informer) Err() error {
	if failure := i.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Get returns the named object, or nil. The caller must not change it.
func (i *informer) Get(name cache.ObjectName) *Object {
	item, _, _ := i.objects.GetStore().GetByKey(name.String())
	object, _ := item.(*Object)
	return object
}

// List returns the objects of a namespace, or all if it is "", in no order. The caller must not change them.
func (i *informer) List(namespace string) []*Object {
	var items []any
	if namespace == "" {
		items = i.objects.GetStore().List()
	} else {
		items, _ = i.objects.GetIndexer().ByIndex(cache.NamespaceIndex, namespace) // The index exists.
	}
	objects := make([]*Object, len(items))
	for n, item := range items {
		objects[n] = item.(*Object)
	}
	return objects
}

// HasAny reports whether List would return an object, and seldom has to copy the list for that.
func (i *informer) HasAny(namespace string) bool {
	if name, found := i.witnesses.Get(namespace); found && i.Get(name.(cache.ObjectName)) != nil {
		return true
	}
	objects := i.List(namespace)
	if len(objects) > 0 {
		i.witnesses.Add(namespace, cache.MetaObjectToName(objects[0]))
	}
	return len(objects) > 0
}

func newObject(from metav1.Object, content []byte, contentHash uint64) *Object {
	meta := metav1.ObjectMeta{Namespace: from.GetNamespace(), Name: from.GetName()}
	meta.ResourceVersion = from.GetResourceVersion()
	return &Object{meta, owners.MakerOf(from), content, contentHash}
}

func reduceMetadata(item any) (any, error) {
	object, ok := item.(*metav1.PartialObjectMetadata)
	if !ok {
		return item, nil
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, object.UID, object.Generation, object.Labels, object.Annotations, owners.MakerOf(object))
	if object.Generation == 0 {
		fmt.Fprint(hash, object.ResourceVersion)
	}
	return newObject(object, nil, hash.Sum64()), nil
}

func reduceTo(project Projection) cache.TransformFunc {
	seed := maphash.MakeSeed()
	return func(item any) (any, error) {
		object, ok := item.(*unstructured.Unstructured)
		if !ok {
			return item, nil
		}
		content, err := json.Marshal(project(object.Object))
		return newObject(object, content, maphash.Bytes(seed, content)), err
	}
}
