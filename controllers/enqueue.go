package controllers

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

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
