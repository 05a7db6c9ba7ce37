package workloadmonitor

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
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
