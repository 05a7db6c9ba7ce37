package controllers

import (
	"cmp"
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/untyped"
)

const (
	workers       = 4
	minRetryDelay = 100 * time.Millisecond
	// passTimeout frees a worker from a call that never returns.
	passTimeout = 5 * time.Minute
)

// Setup implements Reconciler.
func (k *Kind[T]) Setup(ctx context.Context, mgr *discovery.Manager, key keyring.Key) error {
	l := &loop[T]{
		kind: k, client: mgr.GetClient(), cache: mgr.GetCache(), live: mgr.GetAPIReader(), key: key,
		recorder: mgr.GetEventRecorder(child.FieldManager),
		gauge:    &conditionGauge{kind: k.GVK.Kind, holds: map[client.ObjectKey]string{}},
	}
	ctrl, err := controller.New(strings.ToLower(k.GVK.Kind), mgr, controller.Options{
		Reconciler: l, MaxConcurrentReconciles: workers, ReconciliationTimeout: passTimeout,
		RateLimiter: Backoff(cmp.Or(k.MaxRetryDelay, time.Minute)),
	})
	if err != nil {
		return err
	}
	l.watches = &watches{
		owner: k.GVK, ownerLabel: k.OwnerLabel,
		scheme: mgr.GetScheme(), cache: l.cache, kinds: mgr.Kinds, controller: ctrl,
	}
	// Other watches list the resources, perhaps before the controller has asked for them.
	if _, err := l.cache.GetInformer(ctx, untyped.Object(k.GVK)); err != nil {
		return err
	}
	// Every change brings a pass, our own status writes too: some passes rely on the next.
	enqueue := &enqueueResource{statusDelay: k.StatusRequeueDelay}
	sources := []source.Source{source.Kind(l.cache, client.Object(untyped.Object(k.GVK)), enqueue)}
	sources = append(sources, l.watches.podSources(k.Owns)...)
	if k.Watches != nil {
		sources = append(sources, k.Watches(l.cache)...)
	}
	for _, s := range sources {
		if err := ctrl.Watch(s); err != nil {
			return err
		}
	}
	// Every kind reads Secrets, if only to resubmit a resource that waits for one.
	return l.watches.start(ctx, k.Owns, append([]Type{{Object: &corev1.Secret{}}}, k.Reads...))
}

// Backoff delays the retries of a failed pass ever more, up to a limit.
func Backoff(limit time.Duration) workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](minRetryDelay, limit)
}
