package workloadmonitor

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

const (
	reasonRecordsCurrent = "WorkloadsCurrent"
	reasonRecordsPending = "WorkloadsPending"
	reasonNameTaken      = "WorkloadNameTaken"
)

// status counts Pods whatever became of their records, but not by a selector that is not admitted.
func status(monitor *v1alpha1.WorkloadMonitor, outcome controllers.Outcome) controllers.Readiness {
	if outcome.Reason == controllers.ReasonNotAdmitted || outcome.Reason == controllers.ReasonResubmitFailed {
		return controllers.Readiness{}
	}
	var observed, available int32
	for _, pod := range controllers.OfType[*corev1.Pod](outcome.Observed) {
		observed++
		if controllers.PodReady(pod) {
			available++
		}
	}
	monitor.Status.ObservedReplicas, monitor.Status.AvailableReplicas = observed, available
	monitor.Status.Operational = new(available >= ptr.Deref(monitor.Spec.MinReplicas, 0))
	applied := outcome.State == controllers.Applied
	return controllers.Readiness{Ready: applied, Reason: reasonRecordsCurrent, Message: "the Workloads are current"}
}

// events reports only trouble, since records fall behind and catch up all the time.
func events(before, after *v1alpha1.WorkloadMonitor, outcome controllers.Outcome) []controllers.Event {
	if !outcome.NeedsAttention() || !controllers.ReadyChanged(before, after) {
		return nil
	}
	return []controllers.Event{{Warning: true, Reason: outcome.Reason, Message: outcome.Err.Error()}}
}

// progress tells a monitor how far its records have been written.
type progress struct {
	view    view
	failure func(record client.ObjectKey) error
	// passes is the shared loop's queue. It is set before the first pass.
	passes controllers.Queue
}

// check is the kind's Render. It returns no children, and an error unless the records are current.
func (p *progress) check(
	ctx context.Context, _ *controllers.Cluster, monitor *v1alpha1.WorkloadMonitor,
) ([]child.Child, error) {
	key := client.ObjectKeyFromObject(monitor)
	records, err := p.view.records(ctx, key, monitor.Spec.Selector)
	if err != nil {
		return nil, err
	}
	var failure error
	for record := range records {
		// Always the same one of several, or each pass would write another status.
		if err := p.failure(record); err != nil && (failure == nil || err.Error() < failure.Error()) {
			failure = err
		}
	}
	if failure != nil {
		return nil, controllers.Failed.Errorf(controllers.ReasonApplyFailed, "%w", failure)
	}

	all, err := p.view.monitors(ctx, monitor.Namespace)
	if err != nil {
		return nil, err
	}
	selector := labels.ValidatedSetSelector(monitor.Spec.Selector)
	var taken []string
	pending := false
	for record := range records {
		next, err := p.view.plan(ctx, all, record)
		if err != nil {
			return nil, err
		}
		pending = pending || next.action != leave
		if next.unrecorded != nil && selector.Matches(labels.Set(next.unrecorded.GetLabels())) {
			taken = append(taken, record.Name)
		}
	}
	if pending {
		// No event follows if the write fails, or turns out to be needless.
		schedule(p.passes, key, int64(len(records)))
	}
	switch {
	case len(taken) > 0:
		return nil, namesTaken(taken)
	case pending:
		return nil, controllers.Waiting.Errorf(reasonRecordsPending, "some Workloads are yet to be written")
	}
	return nil, nil
}

// namesTaken tells of the foreign Workloads whose names records need.
func namesTaken(names []string) error {
	message := fmt.Sprintf("Workload %q is not upfront's, and has the name that a record needs", slices.Min(names))
	if len(names) > 1 {
		message += fmt.Sprintf(" (%d in all)", len(names))
	}
	return controllers.Stalled.Errorf(reasonNameTaken, "%s; delete it, or stop selecting its source", message)
}

// schedule puts off a pass, so that it covers many changes and usually finds the records written.
// The delay grows as a pass's cost does, so no monitor takes more than a fixed share of a core.
func schedule(passes controllers.Queue, monitor client.ObjectKey, size int64) {
	const base, perObject = 200 * time.Millisecond, 200 * time.Microsecond
	passes.AddAfter(reconcile.Request{NamespacedName: monitor}, base+time.Duration(size)*perObject)
}

// watches is the kind's Watches.
func (p *progress) watches(informers cache.Cache) []source.Source {
	wake := handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q controllers.Queue) { p.wake(ctx, q, e.Object) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q controllers.Queue) {
			p.wake(ctx, q, e.ObjectOld, e.ObjectNew)
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q controllers.Queue) { p.wake(ctx, q, e.Object) },
	}
	sources := []source.Source{source.Func(func(_ context.Context, passes controllers.Queue) error {
		p.passes = passes
		return nil
	})}
	for _, t := range sourceTypes {
		sources = append(sources, source.Kind[client.Object](informers, t.empty(), wake))
	}
	return append(sources, source.Kind[client.Object](p.view.workloads, &v1alpha1.Workload{}, wake))
}

// wake schedules the monitors that any version of a source or record concerns. A record has its source's labels.
func (p *progress) wake(ctx context.Context, passes controllers.Queue, versions ...client.Object) {
	namespace := versions[0].GetNamespace()
	all, err := p.view.monitors(ctx, namespace)
	if err != nil {
		log.FromContext(ctx).Error(err, "Listing monitors to wake", "namespace", namespace)
	}
	if record, isRecord := versions[0].(*v1alpha1.Workload); isRecord && !isOurs(record) {
		// A foreign Workload lacks those labels, and may be in a record's way. A failing cache is logged above.
		if source, _ := p.view.sourceOf(ctx, client.ObjectKeyFromObject(record)); source != nil {
			versions = append(versions, source)
		}
	}
	for _, monitor := range all {
		for _, version := range versions {
			if monitor.selects(version.GetLabels()) || version.GetLabels()[monitorLabel] == monitor.name {
				pods, _, _ := unstructured.NestedInt64(monitor.raw.Object, "status", "observedReplicas")
				schedule(passes, client.ObjectKey{Namespace: namespace, Name: monitor.name}, pods)
			}
		}
	}
}
