package controllers

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/api/edge/v1alpha1"
)

func outcomeOf(errs ...error) Outcome {
	outcome := Outcome{State: Applied}
	outcome.record(errs...)
	return outcome
}

func TestAFailureOutranksEarlierProblems(t *testing.T) {
	g := NewWithT(t)
	waiting, stalled := Waiting.Errorf("First", "a"), Stalled.Errorf("Second", "b")
	g.Expect(outcomeOf(nil, nil)).To(Equal(Outcome{State: Applied}))
	g.Expect(outcomeOf(nil, waiting, stalled)).To(And(HaveField("State", Waiting), HaveField("Reason", "First")))
	g.Expect(outcomeOf(waiting, errSuperseded, Failed.Errorf("Third", "c"))).To(And(
		HaveField("State", Failed), HaveField("Reason", ReasonReconcileFailed), HaveField("Err", MatchError(errSuperseded))))
	g.Expect(outcomeOf(slices.Repeat([]error{waiting}, 12)...).Err).
		To(MatchError("a; a; a; a; a; a; a; a; a; a; and 2 more"))
}

func TestTheConditionsOfAPass(t *testing.T) {
	ready, starting := Readiness{
		Ready:   true,
		Reason:  "Up",
		Message: "up",
	}, Readiness{
		Reason:  "Starting",
		Message: "starting",
	}
	stuck := stuckPod{"Stuck", "stuck"}
	// One resource goes through all, so each step also shows that the last one's conditions go.
	resource := &v1alpha1.Persistence{}
	for _, step := range []struct {
		readiness Readiness
		outcome   Outcome
		stuck     stuckPod
		want      []string
	}{
		{ready, outcomeOf(), stuck, []string{"Ready=True Up: up", "PodsStarted=False Stuck: stuck"}},
		{starting, outcomeOf(), stuck, []string{
			"Ready=False Starting: starting; stuck", "Reconciling=True Starting: starting; stuck",
			"PodsStarted=False Stuck: stuck",
		}},
		{ready, outcomeOf(Stalled.Errorf("Bad", "bad")), stuckPod{}, []string{
			"Ready=False Bad: bad", "Stalled=True Bad: bad",
		}},
		{ready, Outcome{State: Failed, Deleting: true, Err: errors.New("held")}, stuckPod{}, []string{
			"Ready=False Terminating: held", "Reconciling=True Terminating: held",
		}},
		{ready, outcomeOf(), stuckPod{}, []string{"Ready=True Up: up"}},
	} {
		before := resource.DeepCopy()
		holds := setConditions(resource, step.readiness, step.outcome, step.stuck)
		var got []string
		for _, c := range resource.GetConditions() {
			got = append(got, fmt.Sprintf("%s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message))
		}
		g := NewWithT(t)
		g.Expect(got).To(And(ConsistOf(step.want), ContainElement(HavePrefix(holds+"=True"))))
		g.Expect(reportsDeletion(resource)).To(Equal(step.outcome.Deleting))
		g.Expect(defaultEvents(before, resource, step.outcome)).To(ConsistOf(HaveField("Warning", step.outcome.Err != nil)))
		g.Expect(defaultEvents(resource, resource, step.outcome)).To(BeEmpty())
	}
}
