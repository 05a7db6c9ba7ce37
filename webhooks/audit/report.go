package audit

import (
	"context"
	"reflect"
	"time"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/child"
)

const (
	// reportName is also the source that marks a report as upfront's.
	reportName  = "upfront"
	eventReason = "PolicyViolation"

	// A burst of changes is one write. Large reports are written less often, which keeps a round's cost linear.
	reportDelay          = 500 * time.Millisecond
	reportDelayPerResult = 200 * time.Microsecond
)

// reporter writes what the auditor has found. Its queue holds namespaces, and "" for the cluster's report.
type reporter struct {
	auditor  *Auditor
	recorder events.EventRecorder
	queue    workqueue.TypedRateLimitingInterface[string]
	// provisional holds the namespaces whose report waits for a verdict. The auditor's lock guards it.
	provisional sets.Set[string]
	// announced holds the results that each namespace's events have told of.
	announced map[string]sets.Set[string]
}

func newReporter(a *Auditor) *reporter {
	return &reporter{
		auditor: a, provisional: sets.New[string](), announced: map[string]sets.Set[string]{},
		queue: workqueue.NewTypedRateLimitingQueueWithConfig(workqueue.NewTypedItemExponentialFailureRateLimiter[string](reportDelay, time.Minute),
			workqueue.TypedRateLimitingQueueConfig[string]{Name: "audit-reports"}),
	}
}

// enqueue and enqueueProvisional need the auditor's lock.
func (r *reporter) enqueue(namespace string) {
	delay := reportDelay
	if results := r.auditor.results.namespaces[namespace]; results != nil {
		delay += time.Duration(len(results.tasks)) * reportDelayPerResult
	}
	r.queue.AddAfter(namespace, delay)
}

func (r *reporter) enqueueProvisional() {
	for namespace := range r.provisional {
		r.enqueue(namespace)
	}
}

// enqueueAll looks at every namespace that has a report or needs one, in case either was changed behind our back.
func (r *reporter) enqueueAll(ctx context.Context) (ok bool) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	reports := &metav1.PartialObjectMetadataList{}
	reports.SetGroupVersionKind(openreports.SchemeGroupVersion.WithKind("ReportList"))
	if err := r.auditor.Client.List(ctx, reports, client.MatchingFields{"metadata.name": reportName}); err != nil && !unserved(err) {
		log.FromContext(ctx).Error(err, "Listing reports")
		return false
	}
	r.auditor.mu.Lock()
	defer r.auditor.mu.Unlock()
	r.enqueue("")
	for namespace := range r.auditor.results.namespaces {
		r.enqueue(namespace)
	}
	for _, report := range reports.Items {
		r.enqueue(report.Namespace)
	}
	return true
}

func unserved(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }

// reconcile stores a namespace's report if it differs, and records an event for each new violation.
func (r *reporter) reconcile(ctx context.Context, namespace string) (reconcile.Result, error) {
	live := r.auditor.Client
	stored := &openreports.Report{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: reportName}}
	object := client.Object(stored)
	if namespace == "" {
		object = (*openreports.ClusterReport)(stored)
	}
	if err := live.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil && !unserved(err) {
		return reconcile.Result{}, err
	}
	wanted, ok := r.auditor.listing(namespace, stored)
	if !ok {
		return reconcile.Result{RequeueAfter: reportDelay}, nil
	}
	r.announce(namespace, wanted.results, stored.Results)

	summary := openreports.ReportSummary{Fail: wanted.total}
	if summary == stored.Summary && reflect.DeepEqual(wanted.results, stored.Results) {
		return reconcile.Result{}, nil
	}
	if stored.UID != "" && stored.Source != reportName {
		log.FromContext(ctx).Info("Leaving a report alone that has upfront's name and another source", "namespace", namespace)
		return reconcile.Result{}, nil
	}
	stored.Source, stored.Summary, stored.Results = reportName, summary, wanted.results
	var err error
	switch {
	case wanted.total == 0:
		err = live.Delete(ctx, object, client.Preconditions{UID: &stored.UID, ResourceVersion: &stored.ResourceVersion})
	case stored.UID == "":
		err = live.Create(ctx, object)
	default:
		err = live.Update(ctx, object)
	}
	if unserved(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		// Without the OpenReports CRDs there are only the events and the metric.
		err = nil
	}
	return reconcile.Result{}, err
}

// announce dates the results, and records an event for each that is new.
func (r *reporter) announce(namespace string, results, stored []openreports.ReportResult) {
	since := map[string]metav1.Timestamp{}
	for _, result := range stored {
		since[identity(result)] = result.Timestamp
	}
	announced := sets.New[string]()
	for i, result := range results {
		id := identity(result)
		first, known := since[id]
		if results[i].Timestamp = first; !known {
			results[i].Timestamp.Seconds = time.Now().Unix()
		}
		if announced.Insert(id); !known && !r.announced[namespace].Has(id) {
			r.recorder.Eventf(&result.Subjects[0], nil, corev1.EventTypeWarning, eventReason, "Audit "+result.Rule, "%s", result.Description)
		}
	}
	if r.announced[namespace] = announced; len(announced) == 0 {
		delete(r.announced, namespace)
	}
}

// isOwnOutput is true for the events and reports that the audit writes. Judging them would feed it for ever.
func isOwnOutput(object *unstructured.Unstructured) bool {
	field := func(name string) string {
		text, _ := object.Object[name].(string)
		return text
	}
	switch kind := object.GroupVersionKind(); {
	case kind.Group == openreports.SchemeGroupVersion.Group:
		return object.GetName() == reportName && field("source") == reportName
	case kind.Kind == "Event":
		// The two versions of Event have their own names for the reporter.
		return field("reason") == eventReason && field("reportingComponent")+field("reportingController") == child.FieldManager
	}
	return false
}
