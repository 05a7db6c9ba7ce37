package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/policies/engine/regoplan"
)

// planQuery is an evaluator that runs OPA's query plan.
type planQuery struct {
	query func() (*regoplan.Query, error)
	// reference is the same query for OPA's evaluator.
	reference func() (evaluator, error)
}

// newPlanQuery calls modules only if OPA's evaluator is needed.
func newPlanQuery(choice string, body ast.Body, lenient bool, modules func() (*ast.Compiler, error), query func() (*regoplan.Query, error)) evaluator {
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
func (q *planQuery) evaluateReference(ctx context.Context, input *Input, memory *budget, spent int) (topdown.QueryResult, error) {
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
