package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/contention"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/tracker"
	"upfront.dev/upfront/internal/untyped"
)

// objectID names an object or, without a name, all of a kind in a namespace.
type objectID struct {
	kind schema.GroupKind
	key  client.ObjectKey
}

func (id objectID) String() string { return fmt.Sprintf("%s %q", id.kind.Kind, id.key.Name) }

// watchedType is a Type and the state of its watch.
type watchedType struct {
	Type

	kind schema.GroupVersionKind

	mu      sync.Mutex
	started bool
}

func (w *watchedType) id(object client.Object) objectID {
	return objectID{w.kind.GroupKind(), client.ObjectKeyFromObject(object)}
}

func (w *watchedType) empty() client.Object {
	if w.WithStatus {
		return w.Object.DeepCopyObject().(client.Object)
	}
	return untyped.Metadata(w.kind)
}

func (w *watchedType) emptyList(scheme *runtime.Scheme) (client.ObjectList, error) {
	if !w.WithStatus {
		return untyped.MetadataList(w.kind), nil
	}
	list, err := scheme.New(w.kind.GroupVersion().WithKind(w.kind.Kind + "List"))
	if err != nil {
		return nil, err
	}
	return list.(client.ObjectList), nil
}

// watches turns changes of children and of referenced objects into passes.
type watches struct {
	owner      schema.GroupVersionKind
	ownerLabel string
	owned, all []*watchedType

	scheme     *runtime.Scheme
	cache      cache.Cache
	kinds      *discovery.Cache
	controller controller.Controller
	tracker    tracker.Tracker[client.ObjectKey, objectID]
	repairs    contention.Limiter
}

func (w *watches) start(ctx context.Context, owns, reads []Type) error {
	for i, t := range slices.Concat(owns, reads) {
		if _, err := w.typeOf(t.Object); err == nil {
			continue
		}
		kind, err := apiutil.GVKForObject(t.Object, w.scheme)
		if err != nil {
			return err
		}
		watched := &watchedType{Type: t, kind: kind}
		w.all = append(w.all, watched)
		if i < len(owns) {
			w.owned = append(w.owned, watched)
		}
		if t.CRD == "" {
			err = w.watch(ctx, watched)
		} else {
			err = w.watchGroup(kind.Group)
		}
		if err != nil {
			return fmt.Errorf("watching %s: %w", kind.Kind, err)
		}
	}
	return nil
}

func (w *watches) typeOf(object client.Object) (*watchedType, error) {
	kind, err := apiutil.GVKForObject(object, w.scheme)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(w.all, func(t *watchedType) bool { return t.kind == kind })
	if i < 0 {
		return nil, fmt.Errorf("%s neither owns nor reads %s", w.owner.Kind, kind.Kind)
	}
	return w.all[i], nil
}

func (w *watches) watch(ctx context.Context, watched *watchedType) error {
	if slices.Contains(w.owned, watched) {
		if err := w.cache.IndexField(ctx, watched.empty(), w.ownerIndex(), w.ownerNames); err != nil {
			return err
		}
	}
	watched.started = true
	return w.controller.Watch(source.Kind(w.cache, watched.empty(), handler.EnqueueRequestsFromMapFunc(
		func(ctx context.Context, object client.Object) []reconcile.Request {
			requests := w.owners(ctx, object)
			wholeNamespace := objectID{watched.kind.GroupKind(), client.ObjectKey{Namespace: object.GetNamespace()}}
			for _, reader := range w.tracker.ReadersOf(watched.id(object), wholeNamespace) {
				requests = append(requests, reconcile.Request{NamespacedName: reader})
			}
			return requests
		})))
}

func (w *watches) ownerIndex() string { return "owner/" + w.owner.Kind }

// ownerNames names the resource that object may be a child of.
func (w *watches) ownerNames(object client.Object) []string {
	if ref := metav1.GetControllerOfNoCopy(object); ref != nil && ref.Kind == w.owner.Kind {
		return []string{ref.Name}
	}
	if name := object.GetLabels()[w.ownerLabel]; name != "" {
		return []string{name}
	}
	for _, ref := range object.GetOwnerReferences() {
		if w.ownerLabel != "" && ref.Kind == w.owner.Kind {
			return []string{ref.Name}
		}
	}
	return nil
}

// owners returns the resources that object may be a child of. Those of a cluster-scoped one are in any namespace.
func (w *watches) owners(ctx context.Context, object client.Object) []reconcile.Request {
	names := w.ownerNames(object)
	switch {
	case len(names) == 0:
		return nil
	case object.GetNamespace() == "":
		return w.named(ctx, names[0])
	}
	return []reconcile.Request{Request(object.GetNamespace(), names[0])}
}

// named returns the resources that have a name in any namespace, or all if it is "".
func (w *watches) named(ctx context.Context, name string) (requests []reconcile.Request) {
	resources, err := untyped.List(ctx, w.cache, w.owner)
	if err != nil {
		log.FromContext(ctx).Error(err, "Listing resources to wake", "kind", w.owner.Kind)
	}
	for _, resource := range resources {
		if name == "" || resource.GetName() == name {
			requests = append(requests, Request(resource.GetNamespace(), resource.GetName()))
		}
	}
	return requests
}

// watchGroup gives every resource a pass when an optional CRD of a group may have come or gone.
func (w *watches) watchGroup(group string) error {
	return w.controller.Watch(source.Func(func(ctx context.Context, queue Queue) error {
		w.kinds.Subscribe(func(changed string) {
			if changed != group {
				return
			}
			go func() {
				for _, request := range w.named(ctx, "") {
					queue.Add(request)
				}
			}()
		})
		return nil
	}))
}

// ensure reports whether a type is served, and starts or stops its watch to match.
func (w *watches) ensure(ctx context.Context, watched *watchedType) (served bool, err error) {
	if watched.CRD == "" {
		return true, nil
	}
	watched.mu.Lock()
	defer watched.mu.Unlock()
	lookupCtx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	resource, err := w.kinds.Lookup(lookupCtx, watched.kind)
	switch {
	case resource.Served() && watched.started:
		return true, nil
	case err != nil:
		return false, fmt.Errorf("looking for the CRD %s: %w", watched.CRD, err)
	case watched.started:
		watched.started = false
		return false, w.cache.RemoveInformer(ctx, watched.empty())
	case !resource.Served():
		return false, nil
	}
	_, err = w.cache.GetInformer(ctx, watched.empty())
	if err == nil {
		err = w.watch(ctx, watched)
	}
	return err == nil, err
}

// Queue holds the passes that a controller is yet to make.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// OnlyStatusChanged reports whether an update left a resource's spec, and the metadata that passes read, as they were.
func OnlyStatusChanged(before, after client.Object) bool {
	return before.GetUID() == after.GetUID() && before.GetGeneration() == after.GetGeneration() &&
		maps.Equal(before.GetLabels(), after.GetLabels()) &&
		maps.Equal(before.GetAnnotations(), after.GetAnnotations()) &&
		slices.Equal(before.GetFinalizers(), after.GetFinalizers())
}

// Request asks for a pass over the named object.
func Request(namespace, name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}
}

// enqueueResource gives a resource a pass for each change, after a delay if only its status changed.
type enqueueResource struct {
	handler.EnqueueRequestForObject

	statusDelay time.Duration
}

func (h *enqueueResource) Update(ctx context.Context, e event.UpdateEvent, queue Queue) {
	if h.statusDelay > 0 && OnlyStatusChanged(e.ObjectOld, e.ObjectNew) {
		queue.AddAfter(Request(e.ObjectNew.GetNamespace(), e.ObjectNew.GetName()), h.statusDelay)
		return
	}
	h.EnqueueRequestForObject.Update(ctx, e, queue)
}
