// Package controllers is the convergence loop that all kinds share. It trusts
// admission, so it neither validates nor defaults: it applies the children that
// a kind renders, prunes the rest, and reports.
package controllers

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/quantity"
	"upfront.dev/upfront/internal/untyped"
)

// Resource is a custom resource with standard conditions.
type Resource interface {
	client.Object
	GetConditions() []metav1.Condition
	SetConditions(conditions []metav1.Condition)
	SetObservedGeneration(generation int64)
}

// Reconciler is a Kind without its type parameter.
type Reconciler interface {
	GroupVersionKind() schema.GroupVersionKind
	Register(scheme *runtime.Scheme) error
	// Preview renders object without a cluster, with placeholders for Secret values.
	Preview(object *unstructured.Unstructured) (child.Owner, []child.Child, error)
	// Setup adds the kind's controller to mgr.
	Setup(ctx context.Context, mgr *discovery.Manager, key keyring.Key) error
}

// Kind holds what is special to one kind. Render, RenderPreview and Status are required.
type Kind[T Resource] struct {
	GVK schema.GroupVersionKind
	// Schemes register the kind, and the types of other APIs that it uses.
	Schemes runtime.SchemeBuilder
	// Owns lists the types of the children.
	Owns []Type
	// Reads lists the types that Render reads by name. A change wakes those who read it.
	Reads []Type
	// OwnerLabel is child.Owner's Label.
	OwnerLabel string

	// Render reads its inputs, and returns the children in the order of applying.
	// Errors of type *Problem say how to report the failure.
	Render func(ctx context.Context, cluster *Cluster, resource T) ([]child.Child, error)
	// RenderPreview is Render with placeholders for its inputs.
	RenderPreview func(resource T) ([]child.Child, error)
	// Status is pure: it fills the kind's own status fields, and says whether the resource is ready.
	Status func(resource T, outcome Outcome) Readiness
	// Reason is pure: it may give the outcome a more exact reason than the loop did.
	Reason func(resource T, outcome Outcome) string
	// Observe reads the objects other than children that Status needs.
	Observe func(ctx context.Context, cluster *Cluster, resource T) ([]client.Object, error)
	// Events is pure. By default there is one event for each change of the Ready condition.
	Events func(before, after T, outcome Outcome) []Event
	// Watches returns further sources of passes.
	Watches func(cache cache.Cache) []source.Source

	// Slot, if set, makes children independent: one that fails holds up only the pruning of those in its slot.
	Slot func(object client.Object) string
	// Prepare runs before each child is applied, whether or not that has changed.
	Prepare func(ctx context.Context, cluster *Cluster, resource T, object client.Object) error
	// Retain exempts an unwanted child from pruning.
	Retain func(live client.Object) bool
	// Tidy runs after pruning, if every child was applied and pruned or they have slots.
	Tidy func(ctx context.Context, cluster *Cluster, resource T, outcome Outcome) error

	// Finalizer holds a deleted resource until Finalize succeeds. Finalize is skipped while
	// the children are being orphaned, but may run once they have lost their owner references.
	Finalizer string
	Finalize  func(ctx context.Context, cluster *Cluster, resource T) error
	// ObsoleteFinalizer is one that an earlier operator added. It is removed.
	ObsoleteFinalizer string

	// MaxRetryDelay caps the backoff after a failed pass; the default is a minute.
	MaxRetryDelay time.Duration
	// StatusRequeueDelay puts off the pass that a status write brings, lest a restless status keep a worker busy.
	StatusRequeueDelay time.Duration
}

// Type is a kind of object that the loop watches.
type Type struct {
	// Object is an empty object of the type. A PartialObjectMetadata with its kind set will do.
	Object client.Object
	// WithStatus caches the typed object. Otherwise only metadata is cached.
	WithStatus bool
	// CRD is the name of a CRD that may come and go while upfront runs.
	CRD string
	// Permanent children are never pruned.
	Permanent bool
}

// GroupVersionKind implements Reconciler.
func (k *Kind[T]) GroupVersionKind() schema.GroupVersionKind { return k.GVK }

// Register implements Reconciler.
func (k *Kind[T]) Register(scheme *runtime.Scheme) error { return k.Schemes.AddToScheme(scheme) }

// Preview implements Reconciler.
func (k *Kind[T]) Preview(object *unstructured.Unstructured) (child.Owner, []child.Child, error) {
	resource, err := Decode[T](object.Object)
	if err != nil {
		return child.Owner{}, nil, err
	}
	children, err := k.RenderPreview(resource)
	return k.owner(resource), children, err
}

func (k *Kind[T]) owner(resource client.Object) child.Owner {
	return child.Owner{Object: resource, Kind: k.GVK, Label: k.OwnerLabel}
}

// Decode gives a stored resource its Go type.
func Decode[T Resource](content map[string]any) (T, error) {
	resource := reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
	// An object may have been stored without admission.
	if err := quantity.Check(content, reflect.TypeFor[T]()); err != nil {
		return resource, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, resource); err != nil {
		return resource, fmt.Errorf("a value does not fit its field: %w", err)
	}
	return resource, nil
}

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
