package engine

import (
	"cmp"
	"fmt"
	"os"
	"sync/atomic"
)

// The names of the evaluators.
const (
	// EvaluatorPlan runs OPA's query plans, and leaves to OPA's evaluator what they cannot run.
	EvaluatorPlan = "plan"
	// EvaluatorOPA runs OPA's evaluator, which is the reference.
	EvaluatorOPA = "opa"
	// EvaluatorBoth is for tests. It runs the two, and fails if they differ.
	EvaluatorBoth = "both"
)

// EvaluatorVariable is the environment variable that names the evaluator, unless SelectEvaluator does.
const EvaluatorVariable = "UPFRONT_EVALUATOR"

var selection atomic.Pointer[string]

// SelectEvaluator sets the evaluator of all the policies that this process compiles from now on.
func SelectEvaluator(name string) error {
	if err := checkEvaluator(name); err != nil {
		return err
	}
	selection.Store(&name)
	return nil
}

func selectedEvaluator() (string, error) {
	if name := selection.Load(); name != nil {
		return *name, nil
	}
	name := cmp.Or(os.Getenv(EvaluatorVariable), EvaluatorPlan)
	if err := checkEvaluator(name); err != nil {
		return "", fmt.Errorf("%s: %w", EvaluatorVariable, err)
	}
	return name, nil
}

func checkEvaluator(name string) error {
	if name != EvaluatorPlan && name != EvaluatorOPA && name != EvaluatorBoth {
		return fmt.Errorf("there is no evaluator %q; use %s or %s", name, EvaluatorPlan, EvaluatorOPA)
	}
	return nil
}
