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
		if observed++; controllers.PodReady(pod) {
			available++
		}
	}
	monitor.Status.ObservedReplicas, monitor.Status.AvailableReplicas = observed, available
	monitor.Status.Operational = new(available >= ptr.Deref(monitor.Spec.MinReplicas, 0))
	return controllers.Readiness{Ready: outcome.State == controllers.Applied, Reason: reasonRecordsCurrent, Message: "the Workloads are current"}
}

// events reports only trouble, since records fall behind and catch up all the time.
func events(before, after *v1alpha1.WorkloadMonitor, outcome controllers.Outcome) []controllers.Event {
	troubled := outcome.State == controllers.Failed || outcome.State == controllers.Stalled
	if !troubled || !controllers.ReadyChanged(before, after) {
		return nil
	}
	return []controllers.Event{{Warning: true, Reason: outcome.Reason, Message: outcome.Err.Error()}}
}
