// Package singleton runs controllers that look after a few objects of fixed names.
package singleton

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/untyped"
)

const minRetryDelay, maxRetryDelay = 50 * time.Millisecond, 5 * time.Second

// Sync is one pass over the objects.
type Sync func(context.Context) (reconcile.Result, error)

// Controller runs its Sync on every replica, leader or not.
type Controller struct {
	controller controller.Controller
	wake       chan event.GenericEvent
}

var enqueue = handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
	return []reconcile.Request{{}}
})

// New adds a controller to mgr that runs sync at start, and when one of the watched objects changes.
func New(mgr manager.Manager, name string, sync Sync, watched ...client.Object) (*Controller, error) {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](minRetryDelay, maxRetryDelay)
	ctrl, err := controller.New(name, mgr, controller.Options{
		NeedLeaderElection: new(false), RateLimiter: backoff,
		Reconciler: reconcile.Func(func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
			return sync(ctx)
		}),
	})
	if err != nil {
		return nil, err
	}
	c := &Controller{ctrl, make(chan event.GenericEvent, 1)}
	c.Wake()
	errs := []error{ctrl.Watch(source.Channel(c.wake, enqueue))}
	for _, object := range watched {
		named := predicate.NewPredicateFuncs(func(changed client.Object) bool {
			return client.ObjectKeyFromObject(changed) == client.ObjectKeyFromObject(object)
		})
		errs = append(errs, ctrl.Watch(source.Kind(mgr.GetCache(), object, enqueue, named)))
	}
	return c, errors.Join(errs...)
}

// AddController is New for a controller that needs nothing more.
func AddController(mgr manager.Manager, name string, sync Sync, watched ...client.Object) error {
	_, err := New(mgr, name, sync, watched...)
	return err
}

// WatchAll also brings a pass when any object of a type changes in another cache.
func (c *Controller) WatchAll(objects cache.Cache, object client.Object) error {
	return c.controller.Watch(source.Kind(objects, object, enqueue))
}

// Wake asks for a pass. It does not block.
func (c *Controller) Wake() {
	select {
	case c.wake <- event.GenericEvent{}:
	default:
	}
}

// Secret names a Secret to watch. Only its metadata is cached.
func Secret(key client.ObjectKey) client.Object {
	return untyped.Named(corev1.SchemeGroupVersion.WithKind("Secret"), key)
}
