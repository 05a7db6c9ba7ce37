package audit

import (
	"context"
	"reflect"
	"strings"
	"time"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/webhooks/stored"
)

const (
	// reportName is also the source that marks a report as upfront's.
	reportName  = "upfront"
	eventReason = "PolicyViolation"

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

// writeReport stores a namespace's report if it differs, and records an event for each new violation.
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
	a.announce(namespace, wanted.results, report.Results)

	summary := openreports.ReportSummary{Fail: wanted.total}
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
	case wanted.total == 0:
		unchanged := client.Preconditions{UID: &report.UID, ResourceVersion: &report.ResourceVersion}
		err = a.Client.Delete(ctx, object, unchanged)
	case report.UID == "":
		err = a.Client.Create(ctx, object)
	default:
		err = a.Client.Update(ctx, object)
	}
	if unserved(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		// Without the OpenReports CRDs there are only the events and the metric.
		err = nil
	}
	return reconcile.Result{}, err
}

// announce dates the results, and records an event for each that is new.
func (a *Auditor) announce(namespace string, results, old []openreports.ReportResult) {
	since := map[string]metav1.Timestamp{}
	for _, result := range old {
		since[identity(result)] = result.Timestamp
	}
	announced := sets.New[string]()
	for i, result := range results {
		id := identity(result)
		announced.Insert(id)
		first, known := since[id]
		if !known {
			first.Seconds = time.Now().Unix()
		}
		results[i].Timestamp = first
		if !known && !a.announced[namespace].Has(id) {
			action := "Audit " + result.Rule
			a.recorder.Eventf(&result.Subjects[0], nil, corev1.EventTypeWarning, eventReason, action, "%s", result.Description)
		}
	}
	a.announced[namespace] = announced
	if len(announced) == 0 {
		delete(a.announced, namespace)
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

// violations are what one policy has found in one object.
type violations struct {
	uid types.UID
	// listed has as many as a report could show, and byRule counts all.
	listed []violation
	byRule counter[string]
	total  int
}

type violation struct{ rule, description string }

func newViolations(uid types.UID, faults finding.List) *violations {
	if len(faults) == 0 {
		return nil
	}
	v := &violations{uid: uid, byRule: counter[string]{}, total: len(faults)}
	for _, f := range faults {
		v.byRule[f.Rule]++
		if len(v.listed) < maxResults {
			text := f.String()
			v.listed = append(v.listed, violation{f.Rule, strings.ToValidUTF8(text[:min(len(text), maxMessage)], "")})
		}
	}
	return v
}

// counter has no zeros.
type counter[K comparable] map[K]int

func (c counter[K]) add(key K, n int) {
	c[key] += n
	if c[key] == 0 {
		delete(c, key)
	}
}

// results holds only the tasks that have found something. Its sums are kept
// up to date, so that a result costs the same however many there are.
type results struct {
	byNamespace map[string]map[stored.Task]*violations
	byPolicy    counter[string]
	// byLabels mirrors the metric.
	byLabels counter[[2]string]
}

// set records a task's violations, and reports whether they have changed.
func (r *results) set(task stored.Task, found *violations) (changed bool) {
	tasks := r.byNamespace[task.Namespace]
	if reflect.DeepEqual(tasks[task], found) {
		return false
	}
	r.count(task, found, +1)
	r.count(task, tasks[task], -1)
	switch {
	case tasks == nil:
		r.byNamespace[task.Namespace] = map[stored.Task]*violations{task: found}
	case found != nil:
		tasks[task] = found
	case len(tasks) > 1:
		delete(tasks, task)
	default:
		delete(r.byNamespace, task.Namespace)
	}
	return true
}

// count adds violations to the sums and the metric, or takes them away.
func (r *results) count(task stored.Task, v *violations, sign int) {
	if v == nil {
		return
	}
	r.byPolicy.add(task.Policy, sign*v.total)
	for rule, count := range v.byRule {
		labels := [2]string{task.Kind.Kind, rule}
		r.byLabels.add(labels, sign*count)
		if r.byLabels[labels] == 0 {
			metrics.AuditFailures.DeleteLabelValues(labels[:]...)
		} else {
			metrics.AuditFailures.WithLabelValues(labels[:]...).Set(float64(r.byLabels[labels]))
		}
	}
}
