package controllers

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/untyped"
)

// errSuperseded ends a pass whose resource has changed. The change brings the next pass.
var errSuperseded = errors.New("the resource has changed")

// loop converges the resources of one kind. It caches them raw: the stamp covers
// the stored spec, and one object that does not decode would stop a typed informer.
type loop[T Resource] struct {
	kind     *Kind[T]
	client   client.Client
	cache    cache.Cache
	live     client.Reader
	key      keyring.Key
	recorder events.EventRecorder
	watches  *watches
	gauge    *conditionGauge
}

func (l *loop[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	l.watches.tracker.Forget(request.NamespacedName)
	stored := untyped.Object(l.kind.GVK)
	if err := l.cache.Get(ctx, request.NamespacedName, stored); err != nil {
		l.gauge.set(request.NamespacedName, "")
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	start := time.Now()
	outcome, err := l.pass(ctx, stored)
	if errors.Is(err, errSuperseded) {
		return reconcile.Result{}, nil
	}
	if err != nil {
		outcome.State = Failed
	}
	metrics.Reconciles.WithLabelValues(l.kind.GVK.Kind, string(outcome.State)).Inc()
	metrics.ReconcileDuration.WithLabelValues(l.kind.GVK.Kind).Observe(time.Since(start).Seconds())
	switch {
	case outcome.State == Failed:
		return reconcile.Result{}, errors.Join(outcome.Err, err)
	case outcome.Reason == ReasonNotAdmitted:
		return reconcile.Result{RequeueAfter: resubmitInterval}, nil
	}
	return reconcile.Result{}, nil
}

// pass converges one resource and reports on it. Its error is a failure to report.
func (l *loop[T]) pass(ctx context.Context, stored *unstructured.Unstructured) (Outcome, error) {
	outcome := Outcome{State: Applied}
	if controllerutil.ContainsFinalizer(stored, l.kind.ObsoleteFinalizer) {
		return outcome, l.editFinalizers(ctx, stored, controllerutil.RemoveFinalizer, l.kind.ObsoleteFinalizer)
	}
	outcome.Deleting = stored.GetDeletionTimestamp() != nil
	if outcome.Deleting && !controllerutil.ContainsFinalizer(stored, l.kind.Finalizer) {
		l.gauge.set(client.ObjectKeyFromObject(stored), "")
		return outcome, nil
	}

	resource, decodeErr := Decode[T](stored.Object)
	if decodeErr != nil {
		// The resource can still be given a status, and be let go.
		rest := maps.Clone(stored.Object)
		delete(rest, "spec")
		var err error
		resource, err = Decode[T](rest)
		if err != nil {
			return outcome, err
		}
	}
	cluster := &Cluster{
		Client: l.client, Live: l.live, key: l.key, owner: l.kind.owner(resource), watches: l.watches,
		latest: map[objectID]client.Object{},
	}
	_, cluster.mayBeCollected, _ = unstructured.NestedFieldNoCopy(stored.Object, "status", "conditions")

	if outcome.Deleting {
		return l.finalize(ctx, cluster, stored, resource)
	}
	err := l.admit(ctx, cluster, stored)
	if err == nil && decodeErr != nil {
		err = Stalled.Errorf(ReasonNotAdmitted, "%w", decodeErr)
	}
	if err == nil {
		err = l.addFinalizer(ctx, stored)
	}
	if errors.Is(err, errSuperseded) {
		return outcome, err
	}
	outcome.record(err)
	if err == nil {
		l.converge(ctx, cluster, resource, &outcome)
	}
	if errors.Is(outcome.Err, errSuperseded) {
		return outcome, errSuperseded
	}
	err = l.report(ctx, cluster, resource, &outcome)
	return outcome, err
}

// converge renders, applies and prunes. Pruning waits until what replaces the pruned is there.
func (l *loop[T]) converge(ctx context.Context, cluster *Cluster, resource T, outcome *Outcome) {
	children, err := l.kind.Render(ctx, cluster, resource)
	if err != nil {
		outcome.record(err)
		return
	}
	var errs []error
	failed := map[string]bool{}
	for _, c := range children {
		var err error
		if l.kind.Prepare != nil {
			err = l.kind.Prepare(ctx, cluster, resource, c.Object)
		}
		if err == nil {
			err = cluster.apply(ctx, c)
		}
		if err != nil && l.kind.Slot == nil {
			outcome.record(err)
			return
		}
		if err != nil {
			errs = append(errs, err)
			failed[l.kind.Slot(c.Object)] = true
		}
	}
	retain := func(live client.Object) bool {
		return (len(failed) > 0 && failed[l.kind.Slot(live)]) || (l.kind.Retain != nil && l.kind.Retain(live))
	}
	outcome.record(append(errs, cluster.prune(ctx, children, retain)...)...)
	if l.kind.Tidy != nil && (outcome.State == Applied || l.kind.Slot != nil) {
		err := cluster.describe(ctx, outcome)
		if err == nil {
			err = l.kind.Tidy(ctx, cluster, resource, *outcome)
		}
		outcome.record(err)
	}
}

// unlessSuperseded keeps a conflict as a failure, to be retried, unless a newer
// version really exists and so brings its own pass.
func (l *loop[T]) unlessSuperseded(ctx context.Context, seen client.Object, err error) error {
	if !apierrors.IsConflict(err) {
		return err
	}
	latest := untyped.Metadata(l.kind.GVK)
	readErr := l.live.Get(ctx, client.ObjectKeyFromObject(seen), latest)
	if apierrors.IsNotFound(readErr) || (readErr == nil && latest.ResourceVersion != seen.GetResourceVersion()) {
		return errSuperseded
	}
	return err
}

// addFinalizer ends the pass unless the finalizer is there. The pass that follows from the write does the work.
func (l *loop[T]) addFinalizer(ctx context.Context, stored *unstructured.Unstructured) error {
	if l.kind.Finalizer == "" || controllerutil.ContainsFinalizer(stored, l.kind.Finalizer) {
		return nil
	}
	err := l.editFinalizers(ctx, stored, controllerutil.AddFinalizer, l.kind.Finalizer)
	return Failed.Errorf(ReasonAddFinalizerFailed, "adding the finalizer: %w", err)
}

// finalize first reports the deletion, and in the pass that follows cleans up and lets go.
func (l *loop[T]) finalize(
	ctx context.Context, cluster *Cluster, stored *unstructured.Unstructured, resource T,
) (Outcome, error) {
	outcome := Outcome{State: Applied, Deleting: true}
	if reportsDeletion(resource) {
		// The garbage collector is yet to release the children, which are all to stay.
		if !controllerutil.ContainsFinalizer(stored, metav1.FinalizerOrphanDependents) {
			outcome.record(l.kind.Finalize(ctx, cluster, resource))
		}
		if outcome.State == Applied {
			return outcome, l.editFinalizers(ctx, stored, controllerutil.RemoveFinalizer, l.kind.Finalizer)
		}
	}
	err := l.report(ctx, cluster, resource, &outcome)
	return outcome, err
}

// editFinalizers returns errSuperseded unless it fails.
func (l *loop[T]) editFinalizers(
	ctx context.Context, stored *unstructured.Unstructured, edit func(client.Object, string) bool, finalizer string,
) error {
	edited := stored.DeepCopy()
	edit(edited, finalizer)
	err := l.client.Patch(ctx, edited, MergeFromVersion(stored))
	if err == nil || apierrors.IsNotFound(err) {
		return errSuperseded
	}
	return l.unlessSuperseded(ctx, stored, err)
}
