package controllers

import (
	"cmp"
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
)

const (
	workers       = 4
	minRetryDelay = 100 * time.Millisecond
	// passTimeout frees a worker from a call that never returns.
	passTimeout = 5 * time.Minute
)

// Setup implements Reconciler.
func (k *Kind[T]) Setup(ctx context.Context, mgr manager.Manager, key keyring.Key) error {
	l := &loop[T]{
		kind: k, client: mgr.GetClient(), cache: mgr.GetCache(), live: mgr.GetAPIReader(), key: key,
		recorder: mgr.GetEventRecorder(child.FieldManager),
		gauge:    &conditionGauge{kind: k.GVK.Kind, holds: map[client.ObjectKey]string{}},
	}
	ctrl, err := controller.New(strings.ToLower(k.GVK.Kind), mgr, controller.Options{
		Reconciler: l, MaxConcurrentReconciles: workers, ReconciliationTimeout: passTimeout,
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](
			minRetryDelay, cmp.Or(k.MaxRetryDelay, time.Minute)),
	})
	if err != nil {
		return err
	}
	shared, err := discovery.Attach(ctx, mgr)
	if err != nil {
		return err
	}
	l.watches = &watches{
		owner: k.GVK, ownerLabel: k.OwnerLabel, named: l.named,
		scheme: mgr.GetScheme(), cache: l.cache, kinds: shared.Kinds, controller: ctrl,
	}
	// Other watches list the resources, perhaps before the controller has asked for them.
	if _, err := l.cache.GetInformer(ctx, k.emptyRaw()); err != nil {
		return err
	}
	// Every change brings a pass, our own status writes too: some passes rely on the next.
	enqueue := &enqueueResource{statusDelay: k.StatusRequeueDelay}
	sources := []source.Source{source.Kind(l.cache, client.Object(k.emptyRaw()), enqueue)}
	sources = append(sources, l.watches.podSources(k.Owns)...)
	if k.Watches != nil {
		sources = append(sources, k.Watches(mgr, l.list)...)
	}
	for _, s := range sources {
		if err := ctrl.Watch(s); err != nil {
			return err
		}
	}
	// Every kind reads Secrets, if only to resubmit a resource that waits for one.
	return l.watches.start(ctx, k.Owns, append([]Type{{Object: &corev1.Secret{}}}, k.Reads...))
}

func (k *Kind[T]) emptyRaw() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GVK)
	return object
}

// listRaw returns the cache's own objects, which must not be changed.
func (l *loop[T]) listRaw(ctx context.Context, namespace string) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(l.kind.GVK)
	err := l.cache.List(ctx, list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// list passes over resources that do not decode. Those are stalled.
func (l *loop[T]) list(ctx context.Context, namespace string) ([]T, error) {
	items, err := l.listRaw(ctx, namespace)
	var resources []T
	for _, item := range items {
		if resource, err := decode[T](item.Object); err == nil {
			resources = append(resources, resource)
		}
	}
	return resources, err
}

func (l *loop[T]) named(ctx context.Context, name string) []reconcile.Request {
	items, err := l.listRaw(ctx, "")
	if err != nil {
		log.FromContext(ctx).Error(err, "Listing resources to wake", "kind", l.kind.GVK.Kind)
	}
	var requests []reconcile.Request
	for _, item := range items {
		if name == "" || item.GetName() == name {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&item)})
		}
	}
	return requests
}
