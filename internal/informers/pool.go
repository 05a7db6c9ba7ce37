// Package informers is a counted pool of informers, for the kinds that policies name.
// Unlike those in the manager's cache, one can fail or stop without harm to the others.
package informers

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/discovery"
)

// Pool runs one informer for each resource, for as long as anybody holds it.
type Pool struct {
	// Whole is needed for projections.
	Whole  dynamic.Interface
	client metadata.Interface

	mu      sync.Mutex
	running map[key]*informer
}

// key has no projection for an informer of metadata.
type key struct {
	resource   discovery.Resource
	projection string
}

// Projection returns the part of an object that is worth keeping.
type Projection func(object map[string]any) map[string]any

// NewPool returns an empty pool.
func NewPool(client metadata.Interface) *Pool {
	return &Pool{client: client, running: map[key]*informer{}}
}

// Handle is one hold on an informer.
type Handle struct {
	*informer

	Resource discovery.Resource
	// Release gives the hold up. The last one to do so stops the informer.
	Release func()
	// HasSynced reports whether the first list is in the store, and has been told to the handler.
	HasSynced func() bool
}

// Acquire starts the resource's informer if need be. If changed is not nil, it is told of every object
// that exists, and then of each that comes, goes or changes in more than its status.
func (p *Pool) Acquire(resource discovery.Resource, changed func(cache.ObjectName)) *Handle {
	return p.acquireMetadata(resource, eventHandler(changed, sameContent))
}

func sameContent(a, b *Object) bool { return a.ContentHash == b.ContentHash }

// AcquireWithStatus is Acquire that tells of every change.
func (p *Pool) AcquireWithStatus(resource discovery.Resource, changed func(cache.ObjectName)) *Handle {
	same := func(a, b *Object) bool { return a.ResourceVersion == b.ResourceVersion }
	return p.acquireMetadata(resource, eventHandler(changed, same))
}

func (p *Pool) acquireMetadata(resource discovery.Resource, handler cache.ResourceEventHandler) *Handle {
	return p.acquire(key{resource: resource}, handler, func() *informer {
		client := p.client.Resource(resource.GroupVersionResource)
		return start(resource, p.client, client, &metav1.PartialObjectMetadata{}, reduceMetadata)
	})
}

// AcquireProjection is Acquire for an informer that keeps a part of each object. Those who give the same name share it.
// Only a change of that part is told.
func (p *Pool) AcquireProjection(
	resource discovery.Resource, name string, project Projection, changed func(cache.ObjectName),
) *Handle {
	return p.acquire(key{resource, name}, eventHandler(changed, sameContent), func() *informer {
		client := p.Whole.Resource(resource.GroupVersionResource)
		return start(resource, p.Whole, client, &unstructured.Unstructured{}, reduceTo(project))
	})
}

func (p *Pool) acquire(id key, handler cache.ResourceEventHandler, create func() *informer) *Handle {
	p.mu.Lock()
	defer p.mu.Unlock()
	shared := p.running[id]
	if shared == nil {
		shared = create()
		p.running[id] = shared
	}
	shared.holders++

	handle := &Handle{informer: shared, Resource: id.resource, HasSynced: shared.objects.HasSynced}
	var registration cache.ResourceEventHandlerRegistration
	if handler != nil {
		// This fails only once the informer has stopped, which a hold prevents.
		registration, _ = shared.objects.AddEventHandler(handler)
		handle.HasSynced = registration.HasSynced
	}
	handle.Release = sync.OnceFunc(func() { p.release(id, registration) })
	return handle
}

func (p *Pool) release(id key, registration cache.ResourceEventHandlerRegistration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	shared := p.running[id]
	if registration != nil {
		_ = shared.objects.RemoveEventHandler(registration) // It fails only for another informer's.
	}
	shared.holders--
	if shared.holders == 0 {
		shared.stop()
		delete(p.running, id)
	}
}

func eventHandler(changed func(cache.ObjectName), same func(before, after *Object) bool) cache.ResourceEventHandler {
	if changed == nil {
		return nil
	}
	tell := func(item any) {
		if name, err := cache.DeletionHandlingObjectToName(item); err == nil {
			changed(name)
		}
	}
	return cache.ResourceEventHandlerFuncs{
		AddFunc: tell, DeleteFunc: tell,
		UpdateFunc: func(before, after any) {
			if !same(before.(*Object), after.(*Object)) {
				tell(after)
			}
		},
	}
}
