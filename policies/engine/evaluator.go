package engine

import (
	"context"
	"errors"
	"sync"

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

// evaluatorOptions hold for all the queries of a program.
type evaluatorOptions struct {
	// lenient makes a built-in's error undefined, rather than the evaluation's error.
	lenient bool
	// recompile gives an equal compiler. A plan then need not keep the first for the rare time that it fails.
	recompile func() (*ast.Compiler, error)
}

// evaluators makes the evaluators of one program. An Input may go to any of them, but to no other program's.
type evaluators struct {
	compiler *ast.Compiler
	options  evaluatorOptions
	// plans is made for the first query that needs it.
	plans *regoplan.Compiler
}

func newEvaluators(compiler *ast.Compiler, options evaluatorOptions) *evaluators {
	options.recompile = sync.OnceValues(options.recompile)
	return &evaluators{compiler: compiler, options: options}
}

// forQuery returns the selected evaluator for a parsed query, or OPA's if a plan cannot run it.
func (e *evaluators) forQuery(body ast.Body) (evaluator, error) {
	choice, err := selectedEvaluator()
	if err != nil {
		return nil, err
	}
	compiler, lenient, recompile := e.compiler, e.options.lenient, e.options.recompile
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
	return newPlanQuery(choice, body, lenient, recompile, func() (*regoplan.Query, error) { return query, nil }), nil
}
