package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"sync"
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/policies/engine/regoplan"
)

// evaluator answers one query of a program. The limits, and the redaction of errors, lie above it.
type evaluator interface {
	// evaluate returns the first solution. It ends when ctx does, and charges memory for what the metered Rego builds.
	evaluate(ctx context.Context, input *Input, memory *budget) (topdown.QueryResult, error)
}

var errUndefined = errors.New("the policy's decision is undefined")

func firstSolution(solutions topdown.QueryResultSet, err error) (topdown.QueryResult, error) {
	switch {
	case err != nil:
		return nil, err
	case len(solutions) == 0:
		return nil, errUndefined
	}
	return solutions[0], nil
}

// evaluators makes the evaluators of one program. An Input may go to any of them, but to no other program's.
type evaluators struct {
	compiler *ast.Compiler
	// recompile gives an equal compiler. A plan then need not keep the first for the rare time that it fails.
	recompile func() (*ast.Compiler, error)
	// lenient makes a built-in's error undefined, rather than the evaluation's error.
	lenient bool
	// plans is made for the first query that needs it.
	plans *regoplan.Compiler
}

// forQuery returns the selected evaluator for a parsed query, or OPA's if a plan cannot run it.
func (e *evaluators) forQuery(body ast.Body) (evaluator, error) {
	choice, err := selectedEvaluator()
	if err != nil {
		return nil, err
	}
	compiler, lenient, recompile := e.compiler, e.lenient, e.recompile
	if choice == EvaluatorOPA {
		return newTopdownQuery(compiler, body, lenient)
	}
	if e.plans == nil {
		e.plans = regoplan.NewCompiler(compiler, regoplan.Options{StrictBuiltinErrors: !lenient, Builtins: meterBuiltins})
	}
	query, err := e.plans.Compile(body)
	if err != nil {
		metrics.RegoUnsupported.Inc()
		return newTopdownQuery(compiler, body, lenient)
	}
	if choice == EvaluatorBoth {
		recompile = func() (*ast.Compiler, error) { return compiler, nil }
	}
	plan := func() (*regoplan.Query, error) { return query, nil }
	return newPlanQuery(choice, body, lenient, recompile, plan), nil
}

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

// planQuery is an evaluator that runs OPA's query plan.
type planQuery struct {
	query func() (*regoplan.Query, error)
	// reference is the same query for OPA's evaluator.
	reference func() (evaluator, error)
}

// newPlanQuery calls modules only if OPA's evaluator is needed.
func newPlanQuery(choice string, body ast.Body, lenient bool,
	modules func() (*ast.Compiler, error), query func() (*regoplan.Query, error)) evaluator {
	plan := &planQuery{query: query, reference: sync.OnceValues(func() (evaluator, error) {
		compiler, err := modules()
		if err != nil {
			return nil, err
		}
		return newTopdownQuery(compiler, body, lenient)
	})}
	if choice == EvaluatorBoth {
		return comparedQuery{plan}
	}
	return plan
}

// isConstant reports whether an evaluator is known to give the same answer for every input.
func isConstant(e evaluator) bool {
	plan, isPlan := e.(*planQuery)
	if !isPlan {
		return false
	}
	query, err := plan.query()
	return err == nil && !query.ReadsInput()
}

func (q *planQuery) evaluate(ctx context.Context, input *Input, memory *budget) (topdown.QueryResult, error) {
	spent := memory.spent
	var solutions topdown.QueryResultSet
	query, err := q.query()
	if err == nil {
		solutions, err = query.Eval(memory.in(ctx), regoplan.Documents{Input: input.term, Data: input.data}, &input.cache)
	}
	if err != nil && ctx.Err() == nil {
		// A plan evaluates expressions that OPA would skip. So only OPA may say that a policy fails.
		metrics.RegoFailed.Inc()
		return q.evaluateReference(ctx, input, memory, spent)
	}
	if memory.spent <= largeEvaluation {
		// Larger constants are built again each time, rather than held for ever.
		input.cache.ShareConstants()
	}
	return firstSolution(solutions, err)
}

// evaluateReference starts again from what had been spent before the plan ran.
func (q *planQuery) evaluateReference(ctx context.Context, input *Input, memory *budget,
	spent int) (topdown.QueryResult, error) {
	reference, err := q.reference()
	if err != nil {
		return nil, err
	}
	memory.spent, input.cache = spent, regoplan.Cache{}
	return reference.evaluate(ctx, input, memory)
}

var errEvaluatorsDiffer = errors.New("the plan and OPA's evaluator differ")

// comparedQuery is an evaluator that holds a plan to its reference.
type comparedQuery struct{ plan *planQuery }

func (q comparedQuery) evaluate(ctx context.Context, input *Input, memory *budget) (topdown.QueryResult, error) {
	before, inputCopy := memory.spent, *input
	got, err := q.plan.evaluate(ctx, input, memory)
	after := memory.spent
	want, wantErr := q.plan.evaluateReference(ctx, &inputCopy, memory, before)
	memory.spent = after
	switch {
	case fmt.Sprint(err) != fmt.Sprint(wantErr):
		return nil, errors.Join(errEvaluatorsDiffer, withoutOperands(err), withoutOperands(wantErr))
	case !maps.EqualFunc(got, want, sameValue):
		// The values may quote embedded config.
		return nil, fmt.Errorf("%w in their results", errEvaluatorsDiffer)
	}
	return got, err
}

// sameValue passes two values that are past the budget, which refuses them both. They may take hours to compare.
func sameValue(a, b *ast.Term) bool {
	return (deepSize(a) > memoryBudget && deepSize(b) > memoryBudget) || a.Equal(b)
}
