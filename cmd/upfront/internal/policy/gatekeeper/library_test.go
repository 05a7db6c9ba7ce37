package gatekeeper_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/internal/policy/gatekeeper"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/engine"
	library "upfront.dev/upfront/test/gatekeeper"
)

func TestEveryCaseOfTheLibraryPassesWithBothEvaluators(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(engine.EvaluatorVariable, engine.EvaluatorBoth)
	outcomes, problems := gatekeeper.Verify(t.Context(), []string{library.Library(t)})
	g.Expect(problems).To(BeEmpty())
	g.Expect(len(outcomes)).To(BeNumerically(">=", 270))
	for _, outcome := range outcomes {
		g.Expect(outcome).To(And(HaveField("Err", Succeed()), HaveField("Skipped", false)))
	}
}

func TestEveryConstraintOfTheLibraryHasAPolicy(t *testing.T) {
	converted := gatekeeper.Convert(manifest.Read([]string{library.Library(t)}, nil).Objects, gatekeeper.Options{})
	NewWithT(t).Expect(converted.Refused).To(BeEmpty())
	NewWithT(t).Expect(len(converted.Policies)).To(BeNumerically(">=", 49))
}
