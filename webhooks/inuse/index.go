// Package inuse judges the deletion of a Secret or a ConfigMap, or of one of its keys, by what that would
// newly break. Every replica has an index of the objects that use each, so no verdict needs a list.
package inuse

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/internal/tracker"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

const (
	indexTimeout = 15 * time.Second
	// maxRetryDelay bounds how long an object stays unindexed after the cause has been mended.
	maxRetryDelay = time.Minute
)

// Options are what an Index works with.
type Options struct {
	// Objects reads the users, and Facts returns a source of facts no older than a time.
	Objects   facts.Source
	Facts     func(judged schema.GroupKind, notBefore time.Time) facts.Source
	Informers *informers.Pool
	Key       keyring.Key
}

// reference names a user, a Secret or a ConfigMap.
type reference struct {
	kind schema.GroupVersionKind
	name cache.ObjectName
}

// Index knows which objects need each Secret and ConfigMap. It caches no object: it watches
// metadata, reads each object when that changes, and asks the object's guards what they need.
type Index struct {
	Options

	queue workqueue.TypedRateLimitingInterface[reference]
	uses  tracker.Tracker[reference, reference]

	mu    sync.Mutex
	scope pipeline.Scope
	// watches is nil until the first Update.
	watches map[schema.GroupVersionKind]*watch
	pending backlog
}

type watch struct {
	informer *informers.Handle
	guards   []*pipeline.Guard
	started  time.Time
}

func newIndex(options Options) *Index {
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[reference](time.Second, maxRetryDelay)
	return &Index{
		Options: options, pending: backlog{},
		queue: workqueue.NewTypedRateLimitingQueueWithConfig(limiter, workqueue.TypedRateLimitingQueueConfig[reference]{Name: "in-use"}),
	}
}

// New adds an index to mgr. One worker keeps it from crowding admission.
//
// Its watches outlive mgr, as the webhooks do when the Lease is lost. What changes from then on stays in the backlog.
func New(mgr manager.Manager, options Options) (*Index, error) {
	type queue = workqueue.TypedRateLimitingInterface[reference]
	x := newIndex(options)
	_, err := controller.NewTyped("in-use", mgr, controller.TypedOptions[reference]{
		Reconciler: reconcile.TypedFunc[reference](x.reconcile), NeedLeaderElection: new(false), ReconciliationTimeout: indexTimeout,
		NewQueue: func(string, workqueue.TypedRateLimiter[reference]) queue { return x.queue },
	})
	if err != nil {
		return nil, err
	}
	return x, nil
}

// keyReaders returns those of guards that read keys, and that a webhook runs.
func keyReaders(guards []*pipeline.Guard) []*pipeline.Guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g *pipeline.Guard) bool { return !g.ReadsKeys || g.Action == pipeline.Audit })
}

// Update sets whose objects are indexed: those of the key readers.
func (x *Index) Update(scope pipeline.Scope) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.scope = scope
	if x.watches == nil {
		x.watches = map[schema.GroupVersionKind]*watch{}
	}
	for kind, w := range x.watches {
		if scope.Targets[kind].Resource != w.informer.Resource || len(keyReaders(scope.Targets[kind].Guards)) == 0 {
			for _, object := range w.informer.List("") {
				x.forget(reference{kind, cache.MetaObjectToName(object)})
			}
			w.informer.Release()
			delete(x.watches, kind)
		}
	}
	for kind, target := range scope.Targets {
		w, guards := x.watches[kind], keyReaders(target.Guards)
		switch {
		case w == nil && len(guards) > 0 && target.Resource.Stored:
			x.watches[kind] = &watch{guards: guards, started: time.Now(), informer: x.Informers.Acquire(target.Resource, func(name cache.ObjectName) {
				x.mu.Lock()
				defer x.mu.Unlock()
				x.enqueue(reference{kind, name})
			})}
		case w != nil && !slices.Equal(w.guards, guards):
			w.guards = guards
			for _, object := range w.informer.List("") {
				x.enqueue(reference{kind, cache.MetaObjectToName(object)})
			}
		}
	}
}

// enqueue, forget and guardsFor need the lock.
func (x *Index) enqueue(user reference) {
	guards := x.guardsFor(user)
	if len(guards) == 0 {
		x.forget(user)
		return
	}
	x.pending.add(user, mayReachOut(user.kind, guards))
	x.queue.Add(user)
}

func (x *Index) forget(user reference) {
	x.uses.Forget(user)
	x.pending.remove(user)
}

// guardsFor returns none for an object that a controller has made. Its owner counts in its place, and is not held up when it cleans up.
func (x *Index) guardsFor(user reference) []*pipeline.Guard {
	w := x.watches[user.kind]
	if w == nil {
		return nil
	}
	if object := w.informer.Get(user.name); object == nil || object.Maker != owners.Author {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.guards), func(g *pipeline.Guard) bool { return g.Match.Excludes(user.name.Namespace) })
}

func (x *Index) reconcile(ctx context.Context, user reference) (reconcile.Result, error) {
	start := time.Now()
	used, err := x.usedBy(ctx, user)

	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.guardsFor(user)) == 0 {
		x.forget(user)
		return reconcile.Result{}, nil
	}
	if err != nil {
		// It stays in the backlog, since it may use anything.
		return reconcile.Result{}, err
	}
	x.uses.Replace(user, used...)
	if !x.pending.changedSince(user, start) {
		x.pending.remove(user)
	}
	return reconcile.Result{}, nil
}

// read returns a user and its guards, which are none if it has gone or is going.
func (x *Index) read(ctx context.Context, user reference) (*unstructured.Unstructured, []*pipeline.Guard, error) {
	x.mu.Lock()
	guards := x.guardsFor(user)
	x.mu.Unlock()
	if len(guards) == 0 {
		return nil, nil, nil
	}
	found, err := x.Objects.Objects(ctx, contract.ObjectNeed(user.kind, user.name.Namespace, user.name.Name))
	if err != nil || len(found.Items) == 0 {
		return nil, nil, err
	}
	if object := (&unstructured.Unstructured{Object: found.Items[0]}); object.GetDeletionTimestamp() == nil {
		return object, guards, nil
	}
	return nil, nil, nil
}

// usersOf returns the objects that may use a Secret or a ConfigMap, and how many more the index has not reached yet.
func (x *Index) usersOf(used reference) (users []reference, unindexed int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	few, many := x.pending.near(used.name.Namespace)
	few.Insert(x.uses.ReadersOf(used)...)
	return few.UnsortedList(), many.Difference(few).Len()
}
