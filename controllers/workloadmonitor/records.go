package workloadmonitor

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
)

// recordReconciler writes the records. A pass reads only the cache, and writes at most once.
type recordReconciler struct {
	view   view
	writer client.Writer
	// failures holds, by client.ObjectKey, the error of each record whose last write failed.
	failures sync.Map
}

func (r *recordReconciler) setup(mgr manager.Manager) error {
	records := source.Kind[client.Object](r.view.workloads, &v1alpha1.Workload{}, &handler.EnqueueRequestForObject{})
	b := builder.ControllerManagedBy(mgr).Named("workload").WatchesRawSource(records).WithOptions(controller.Options{
		MaxConcurrentReconciles: 8, ReconciliationTimeout: time.Minute,
		RateLimiter: controllers.Backoff(time.Minute),
	})
	for _, t := range sourceTypes {
		wake := func(_ context.Context, changed client.Object) []reconcile.Request {
			return []reconcile.Request{{NamespacedName: t.recordKey(changed)}}
		}
		b.Watches(t.empty(), handler.EnqueueRequestsFromMapFunc(wake))
	}
	// A monitor's status follows its Pods, and must not bring a pass over all their records.
	beyondStatus := builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return !controllers.OnlyStatusChanged(e.ObjectOld, e.ObjectNew)
	}})
	b.Watches(untyped.Object(monitorKind), handler.EnqueueRequestsFromMapFunc(r.recordsOf), beyondStatus)
	return b.Complete(r)
}

func (r *recordReconciler) recordsOf(ctx context.Context, raw client.Object) []reconcile.Request {
	monitor := newStoredMonitor(raw.(*unstructured.Unstructured), r.view.key)
	keys, err := r.view.records(ctx, client.ObjectKeyFromObject(raw), monitor.selector)
	if err != nil {
		log.FromContext(ctx).Error(err, "Listing Workloads to wake", "monitor", client.ObjectKeyFromObject(raw))
	}
	requests := make([]reconcile.Request, 0, len(keys))
	for key := range keys {
		requests = append(requests, reconcile.Request{NamespacedName: key})
	}
	return requests
}

func (r *recordReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	all, err := r.view.monitors(ctx, request.Namespace)
	if err != nil {
		return reconcile.Result{}, err
	}
	next, err := r.view.plan(ctx, all, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	if next.ignored != nil {
		log.FromContext(ctx).Info("Ignoring what is malformed in the Pod's annotation",
			"annotation", resourcesAnnotation, "fault", next.ignored.Error())
	}

	var result reconcile.Result
	err = r.write(ctx, next)
	switch {
	case err == nil, apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err), apierrors.IsNotFound(err):
		// The cache is behind, or a quota was being updated. Only the first brings an event.
		result.RequeueAfter = time.Second
	default:
		err = fmt.Errorf("cannot %s Workload %q: %w", next.action, request.Name, err)
		r.failures.Store(request.NamespacedName, err)
		return result, err
	}
	r.failures.Delete(request.NamespacedName)
	return result, nil
}

func (r *recordReconciler) write(ctx context.Context, next step) error {
	switch next.action {
	case create:
		return r.writer.Create(ctx, next.record, client.FieldOwner(child.FieldManager))
	case update:
		// An update, unlike an apply, also removes the resources that others wrote.
		stored := next.record.DeepCopy()
		err := r.writer.Update(ctx, stored, client.FieldOwner(child.FieldManager))
		if err == nil {
			r.view.mutations.observe(next.record, stored)
		}
		return err
	case remove:
		seen := client.Preconditions{UID: &next.record.UID, ResourceVersion: &next.record.ResourceVersion}
		err := r.writer.Delete(ctx, next.record, seen)
		if err == nil {
			log.FromContext(ctx).Info("Deleted a Workload whose source no monitor selects",
				"workload", next.record.Name, "uid", next.record.UID, "monitor", next.record.Labels[monitorLabel])
		}
		return client.IgnoreNotFound(err)
	default:
		return nil
	}
}

// failure returns why the last write of a record failed, or nil.
func (r *recordReconciler) failure(record client.ObjectKey) error {
	stored, _ := r.failures.Load(record)
	err, _ := stored.(error)
	return err
}

// mutations remembers the records that mutating admission has changed as they were written. Writing
// one again would give the same result, so it counts as current until it or its source changes.
type mutations struct {
	// byRecord holds a mutation for each such client.ObjectKey.
	byRecord sync.Map
}

type mutation struct {
	sent          *v1alpha1.Workload
	storedVersion string
}

func (m *mutations) observe(sent, stored *v1alpha1.Workload) {
	key := client.ObjectKeyFromObject(sent)
	if sameRecord(sent, stored) {
		m.forget(key)
	} else {
		m.byRecord.Store(key, mutation{sent, stored.ResourceVersion})
	}
}

func (m *mutations) forget(record client.ObjectKey) { m.byRecord.Delete(record) }

// repeats reports whether an update is the very one that led to the version which it would replace.
func (m *mutations) repeats(update *v1alpha1.Workload) bool {
	known, _ := m.byRecord.Load(client.ObjectKeyFromObject(update))
	last, found := known.(mutation)
	return found && last.storedVersion == update.ResourceVersion && sameRecord(last.sent, update)
}
