package lmcacheengine

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/controllers"
)

func running(ready, updated, desired int32, observed int64) controllers.Outcome {
	return controllers.Outcome{State: controllers.Applied, Children: []client.Object{&appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Generation: 2},
		Status: appsv1.DaemonSetStatus{
			NumberReady:            ready,
			UpdatedNumberScheduled: updated,
			DesiredNumberScheduled: desired,
			ObservedGeneration:     observed,
		},
	}}}
}

func TestPhaseAndReadiness(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		outcome controllers.Outcome
		phase   v1alpha1.Phase
		reason  string
	}{
		{controllers.Outcome{}, v1alpha1.PhasePending, "Pending"},
		{running(0, 0, 0, 2), v1alpha1.PhasePending, "NoMatchingNodes"},
		{running(0, 3, 3, 2), v1alpha1.PhasePending, "Pending"},
		{running(2, 3, 3, 2), v1alpha1.PhaseDegraded, "Degraded"},
		{running(3, 2, 3, 2), v1alpha1.PhaseRunning, "RollingOut"},
		{running(3, 3, 3, 1), v1alpha1.PhaseRunning, "RollingOut"},
		{running(3, 3, 3, 2), v1alpha1.PhaseRunning, "Running"},
	} {
		e := engineWith(g, "")
		g.Expect(status(e, c.outcome)).To(And(HaveField("Reason", c.reason), HaveField("Ready", c.reason == "Running")))
		g.Expect(e.Status.Phase).To(Equal(c.phase))
	}
}

func TestAWaitShowsInThePhase(t *testing.T) {
	g := NewWithT(t)
	e, outcome := engineWith(g, ""), running(3, 3, 3, 2)
	outcome.State, outcome.Reason = controllers.Waiting, controllers.ReasonWaitingForSecret
	g.Expect(status(e, outcome).Ready).To(BeFalse())
	g.Expect(e.Status).To(And(HaveField("Phase", v1alpha1.PhasePending), HaveField("ReadyInstances", int32(3))))
	g.Expect(meta.IsStatusConditionTrue(e.Status.Conditions, "Available")).To(BeTrue())
}

func TestNothingGoesStaleWithoutADaemonSet(t *testing.T) {
	g := NewWithT(t)
	e := engineWith(g, "")
	status(e, running(3, 3, 3, 2))
	e.Status.Endpoints = []v1alpha1.Endpoint{{PodName: "gone"}}

	status(e, controllers.Outcome{State: controllers.Stalled, Err: errors.New("refused")})
	g.Expect(e.Status).
		To(And(HaveField("Phase", v1alpha1.PhaseFailed), HaveField("Endpoints", BeEmpty()),
			HaveField("ReadyInstances", BeZero())))
	g.Expect(e.Status.Conditions).To(HaveEach(HaveField("Status", metav1.ConditionFalse)))
	g.Expect(meta.FindStatusCondition(e.Status.Conditions, "ConfigValid").Message).To(Equal("refused"))
}
