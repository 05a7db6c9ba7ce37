package engine

import (
	"context"
	"fmt"
	"maps"

	"github.com/go-logr/logr"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/print"
)

// topdownQuery is an evaluator that runs OPA's own.
type topdownQuery struct {
	modules  *ast.Compiler
	compiler ast.QueryCompiler
	body     ast.Body
	lenient  bool
}

func newTopdownQuery(modules *ast.Compiler, body ast.Body, lenient bool) (evaluator, error) {
	compiler := modules.QueryCompiler()
	body, err := compiler.Compile(body)
	if err != nil {
		return nil, err
	}
	return &topdownQuery{modules: modules, compiler: compiler, body: body, lenient: lenient}, nil
}

func (q *topdownQuery) evaluate(ctx context.Context, input *Input, memory *budget) (topdown.QueryResult, error) {
	data := ast.NewObject()
	if input.data != nil {
		data = input.data.Value.(ast.Object)
	}
	store := inmem.NewFromASTObject(data)
	txn, err := store.NewTransaction(ctx)
	if err != nil {
		return nil, err
	}
	defer store.Abort(ctx, txn)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	solution, err := firstSolution(topdown.NewQuery(q.body).
		WithQueryCompiler(q.compiler).WithCompiler(q.modules).
		WithStore(store).WithTransaction(txn).
		WithInput(input.term).WithCancel(cancel).
		WithVirtualCache(&boundedCache{VirtualCache: topdown.NewVirtualCache()}).WithMetrics(metrics.NoOp()).
		WithStrictBuiltinErrors(!q.lenient).WithBuiltins(meterBuiltins).WithPrintHook(printHook{}).
		Run(memory.in(ctx)))
	if memory.overrun != nil && memory.spent > memoryBudget {
		// OPA would report an earlier error of a built-in instead.
		return nil, memory.overrun
	}
	maps.DeleteFunc(solution, func(name ast.Var, _ *ast.Term) bool { return name.IsGenerated() || name.IsWildcard() })
	return solution, err
}

// maxCacheEntries keeps a policy that calls functions until its deadline from filling memory with their results.
const maxCacheEntries = 50_000

// boundedCache is OPA's cache for one evaluation, with a limit on its entries.
type boundedCache struct {
	topdown.VirtualCache

	entries int
}

func (c *boundedCache) Put(key ast.Ref, value *ast.Term) {
	c.entries++
	if c.entries <= maxCacheEntries {
		c.VirtualCache.Put(key, value)
	}
}

type printerKey struct{}

// WithPrinter returns a context under which print() goes to write, and not to the log at debug level.
// Several goroutines may call it.
func WithPrinter(ctx context.Context, write func(place, text string)) context.Context {
	return context.WithValue(ctx, printerKey{}, write)
}

// printHook takes the calls of print() in a Source that has Print set.
type printHook struct{}

func (printHook) Print(call print.Context, text string) error {
	place := fmt.Sprintf("%s:%d", call.Location.File, call.Location.Row)
	if write, found := call.Context.Value(printerKey{}).(func(place, text string)); found {
		write(place, text)
	} else {
		logr.FromContextOrDiscard(call.Context).V(1).Info("Rego printed", "at", place, "text", text)
	}
	return nil
}
