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
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/webhooks/stored"
)

const (
	// reportName is also the source that marks a report as upfront's.
	reportName = "upfront"

	// A burst of changes is one write. Large reports are written less often, which keeps a round's cost linear.
	reportDelay          = 500 * time.Millisecond
	reportDelayPerResult = 200 * time.Microsecond
)

// enqueueReport needs the lock.
func (a *Auditor) enqueueReport(namespace string) {
	a.reports.AddAfter(namespace, reportDelay+time.Duration(len(a.results.byNamespace[namespace]))*reportDelayPerResult)
}

// enqueueAllReports looks at every namespace that has a report or needs one, in case it was changed behind our back.
func (a *Auditor) enqueueAllReports(ctx context.Context) (ok bool) {
	ctx, cancel := context.WithTimeout(ctx, stored.Timeout)
	defer cancel()
	reports := untyped.MetadataList(openreports.SchemeGroupVersion.WithKind("Report"))
	err := a.Client.List(ctx, reports, client.MatchingFields{"metadata.name": reportName})
	if err != nil && !unserved(err) {
		log.FromContext(ctx).Error(err, "Listing reports")
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.enqueueReport("")
	for namespace := range a.results.byNamespace {
		a.enqueueReport(namespace)
	}
	for _, report := range reports.Items {
		a.enqueueReport(report.Namespace)
	}
	return true
}

func unserved(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }

// writeReport stores a namespace's report if it differs.
func (a *Auditor) writeReport(ctx context.Context, namespace string) (reconcile.Result, error) {
	report := &openreports.Report{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: reportName}}
	object := client.Object(report)
	if namespace == "" {
		object = (*openreports.ClusterReport)(report)
	}
	if err := a.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil && !unserved(err) {
		return reconcile.Result{}, err
	}
	wanted, ok := a.listing(namespace, report)
	if !ok {
		return reconcile.Result{RequeueAfter: reportDelay}, nil
	}
	date(wanted.results, report.Results)

	summary := wanted.summary()
	if summary == report.Summary && reflect.DeepEqual(wanted.results, report.Results) {
		return reconcile.Result{}, nil
	}
	if report.UID != "" && report.Source != reportName {
		logger := log.FromContext(ctx)
		logger.Info("Leaving a report alone that has upfront's name and another source", "namespace", namespace)
		return reconcile.Result{}, nil
	}
	report.Source, report.Summary, report.Results = reportName, summary, wanted.results
	var err error
	switch {
	case len(wanted.totals) == 0:
		unchanged := client.Preconditions{UID: &report.UID, ResourceVersion: &report.ResourceVersion}
		err = a.Client.Delete(ctx, object, unchanged)
	case report.UID == "":
		err = a.Client.Create(ctx, object)
	default:
		err = a.Client.Update(ctx, object)
	}
	if unserved(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		// Without the OpenReports CRDs there are only the events and the metrics.
		err = nil
	}
	return reconcile.Result{}, err
}

// date gives each result the time at which it was first reported.
func date(results, old []openreports.ReportResult) {
	since := map[string]metav1.Timestamp{}
	for _, result := range old {
		since[identity(result)] = result.Timestamp
	}
	for i, result := range results {
		first, known := since[identity(result)]
		if !known {
			first.Seconds = time.Now().Unix()
		}
		results[i].Timestamp = first
	}
}

// isOwnOutput is true for the events and reports that the audit writes. Judging them would feed it for ever.
func isOwnOutput(object *unstructured.Unstructured) bool {
	fields := object.Object
	if object.GroupVersionKind().Group == openreports.SchemeGroupVersion.Group {
		return object.GetName() == reportName && fields["source"] == reportName
	}
	// The two versions of Event have their own names for the reporter.
	return object.GetKind() == "Event" && fields["reason"] == eventReason &&
		(fields["reportingComponent"] == child.FieldManager || fields["reportingController"] == child.FieldManager)
}
