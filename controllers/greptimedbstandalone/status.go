package greptimedbstandalone

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/controllers"
)

func status(db *standalone, outcome controllers.Outcome) controllers.Readiness {
	ready := false
	db.Status.Replicas, db.Status.ReadyReplicas = 0, 0
	for _, set := range controllers.OfType[*appsv1.StatefulSet](outcome.Children) {
		db.Status.Replicas, db.Status.ReadyReplicas = ptr.Deref(set.Spec.Replicas, 1), set.Status.ReadyReplicas
		ready = outcome.State == controllers.Applied && !outcome.Changed && rolledOut(set)
		if set.Status.Replicas > 0 {
			db.Status.VolumeClaims = claimNames(db, set)
		}
	}
	db.Status.Version = version(effective(db).Spec.Base.Main.Image)
	db.Status.StandalonePhase = nextPhase(db.Status.StandalonePhase, ready, outcome)

	switch db.Status.StandalonePhase { //nolint:exhaustive // In the other phases the loop gives the reason.
	case v1alpha1.PhaseRunning:
		return controllers.Readiness{Ready: true, Reason: "StandaloneReady", Message: "the standalone is ready"}
	case v1alpha1.PhaseUpdating:
		return controllers.Readiness{Reason: "StandaloneUpdating", Message: "the standalone is updating"}
	}
	return controllers.Readiness{Reason: "StandaloneStarting", Message: "the standalone is starting"}
}

func rolledOut(set *appsv1.StatefulSet) bool {
	wanted := ptr.Deref(set.Spec.Replicas, 1)
	update := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	return set.Status.ObservedGeneration >= set.Generation &&
		set.Status.ReadyReplicas == wanted && set.Status.CurrentReplicas == wanted &&
		set.Status.UpdatedReplicas >= wanted-ptr.Deref(update.Partition, 0)
}

func nextPhase(phase v1alpha1.Phase, ready bool, outcome controllers.Outcome) v1alpha1.Phase {
	switch {
	case outcome.Deleting:
		return v1alpha1.PhaseTerminating
	case outcome.NeedsAttention():
		return v1alpha1.PhaseError
	case ready:
		return v1alpha1.PhaseRunning
	case phase == v1alpha1.PhaseRunning, phase == v1alpha1.PhaseUpdating:
		return v1alpha1.PhaseUpdating
	}
	return v1alpha1.PhaseStarting
}

// version is the image's tag. A digest is none, and neither is a registry's port.
func version(image string) string {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	return cmp.Or(tag, "Unknown")
}

var phaseEvents = map[v1alpha1.Phase]controllers.Event{
	v1alpha1.PhaseStarting: {Reason: "StartingStandalone", Message: "Standalone is starting"},
	v1alpha1.PhaseRunning:  {Reason: "StandaloneIsReady", Message: "Standalone is ready"},
	v1alpha1.PhaseUpdating: {Reason: "UpdatingStandalone", Message: "Standalone is updating"},
	// The original's spelling, which alerts may match.
	v1alpha1.PhaseTerminating: {Reason: "Terminatingstandalone", Message: "Standalone is terminating"},
}

var failureEvents = map[string]string{
	controllers.ReasonAddFinalizerFailed: "AddFinalizerFailed",
	controllers.ReasonResubmitFailed:     "UpdateStandaloneFailed",
	controllers.ReasonNotAdmitted:        "InvalidStandalone",
	controllers.ReasonSecretIncomplete:   "InvalidStandalone",
}

func events(before, after *standalone, outcome controllers.Outcome) []controllers.Event {
	var events []controllers.Event
	phase := after.Status.StandalonePhase
	if event, found := phaseEvents[phase]; found && phase != before.Status.StandalonePhase {
		events = append(events, event)
	}
	// A stalled resource is not retried, so it is told of once.
	if outcome.State == controllers.Failed || (outcome.NeedsAttention() && controllers.ReadyChanged(before, after)) {
		if reason, found := failureEvents[outcome.Reason]; found {
			events = append(events, controllers.Event{Warning: true, Reason: reason, Message: outcome.Err.Error()})
		}
		events = append(events, controllers.Event{Warning: true, Reason: "ReconcileError", Message: outcome.Err.Error()})
	}
	return events
}
