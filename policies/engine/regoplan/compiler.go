// Package regoplan runs OPA's query plans as Go closures over ast values, with OPA's own built-ins.
//
// OPA's topdown evaluator defines what is right. Compile refuses what a plan would answer differently,
// and an evaluation that succeeds has topdown's results. One that fails needs care: a plan has no rule
// index and computes each rule whole, so it may meet an error in an expression that topdown would have
// skipped. It also fails when it meets a value for which topdown's answer depends on the order of its work.
// A caller that must not fail where topdown succeeds asks topdown after a *topdown.Error.
package regoplan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// ErrUnsupported is the cause of every refusal of Rego that topdown can run.
var ErrUnsupported = errors.New("a plan cannot run this exactly")

func unsupported(reason string) error { return fmt.Errorf("%w: %s", ErrUnsupported, reason) }

// Options hold for all the queries of a Compiler.
type Options struct {
	// StrictBuiltinErrors makes a built-in's error end the evaluation. Otherwise the call is undefined.
	StrictBuiltinErrors bool
	// Builtins adds to OPA's own. Their results are cached, so they must depend on their operands alone.
	Builtins map[string]*topdown.Builtin
}

// Compiler makes queries over one set of modules. The queries share the code of the rules, and keep
// neither the Compiler nor the modules alive. It is not safe for concurrent use.
type Compiler struct {
	*linker

	modules *ast.Compiler
	refusal error
}

// linker turns the plans of one set of modules into closures.
type linker struct {
	options Options
	keys    keyPositions
	// shared has the functions that mean the same in every query, by name.
	shared map[string]*function
	// rules counts the functions that have a place in a Cache.
	rules   int
	strings map[string]*ast.Term
}

func newLinker(options Options) *linker {
	builtins := map[string]*topdown.Builtin{groupBuiltin.Decl.Name: groupBuiltin}
	maps.Copy(builtins, options.Builtins)
	options.Builtins = builtins
	return &linker{options: options, shared: map[string]*function{}, strings: map[string]*ast.Term{}}
}

// NewCompiler takes modules of any version of Rego that have compiled without an error.
func NewCompiler(modules *ast.Compiler, options Options) *Compiler {
	c := &Compiler{linker: newLinker(options)}
	c.keys, c.refusal = checkModules(modules)
	if c.refusal == nil {
		c.modules, c.refusal = withGroupings(modules)
	}
	return c
}

// Compile takes a query as it was parsed.
func (c *Compiler) Compile(body ast.Body) (*Query, error) {
	policy, err := c.plan(body)
	if err != nil {
		return nil, err
	}
	return c.link(policy, variablesOf(body))
}

func (l *linker) link(policy *ir.Policy, variables []ast.Var) (*Query, error) {
	u := &unit{linker: l, static: policy.Static, functions: map[string]*function{}}
	// The planner lists a function after those that it calls.
	for _, source := range policy.Funcs.Funcs {
		if err := u.add(source); err != nil {
			return nil, err
		}
	}
	query := &ir.Func{Params: []ir.Local{ir.Input, ir.Data}, Return: noLocal, Blocks: policy.Plans.Plans[0].Blocks}
	main, err := u.compileFunction(query)
	if err != nil {
		return nil, err
	}
	return &Query{main: main, variables: variables, rules: l.rules}, nil
}

// unit is the compilation of one plan, whose statements refer to its own tables of strings and functions.
type unit struct {
	*linker

	static    *ir.Static
	functions map[string]*function
	paths     pathTree
}

// unshadowed starts the name of a function that no `with` has changed. The others are numbered anew for each plan.
const unshadowed = "g0."

func (u *unit) add(source *ir.Func) (err error) {
	fn := u.shared[source.Name]
	if fn == nil {
		fn, err = u.compileFunction(source)
		if err != nil {
			return err
		}
		if fn.isRule() {
			fn.slot = u.rules
			u.rules++
		}
		if strings.HasPrefix(source.Name, unshadowed) {
			u.shared[source.Name] = fn
		}
	}
	u.functions[source.Name] = fn
	if !isGrouping(source) {
		u.paths.add(source.Path, fn)
	}
	return nil
}

func (u *unit) stringAt(index int) *ast.Term {
	text := u.static.Strings[index].Value
	if u.strings[text] == nil {
		u.strings[text] = ast.InternedTerm(text)
	}
	return u.strings[text]
}

// Query is a compiled query. It is safe for concurrent use.
type Query struct {
	main      *function
	variables []ast.Var
	// rules is how many places its Cache needs.
	rules int
}

// Documents are what one evaluation reads. It changes neither.
type Documents struct {
	// Input is undefined if it is nil.
	Input *ast.Term
	// Data is the base document, an object. It is empty if it is nil.
	Data *ast.Term
}

// Eval returns the bindings of the query's variables for each of its solutions.
// When ctx ends, it returns an error for which topdown.IsCancel holds.
func (q *Query) Eval(ctx context.Context, documents Documents, cache *Cache) (topdown.QueryResultSet, error) {
	if documents.Data == nil {
		documents.Data = emptyObject
	}
	cache.prepare(documents.Data, q.rules)
	m := newMachine(ctx, documents, cache)
	locals := m.push(q.main.locals)
	locals[inputLocal], locals[dataLocal] = documents.Input, documents.Data
	q.main.run(m, locals)
	solutions, err := m.solutions, m.err
	// After a panic the machine is in no state to be used again, so this is not deferred.
	m.release()
	if err != nil {
		return nil, err
	}
	results := make(topdown.QueryResultSet, len(solutions))
	for i, solution := range solutions {
		results[i] = make(topdown.QueryResult, len(q.variables))
		for _, name := range q.variables {
			if value := solution.Get(ast.InternedTerm(string(name))); value != nil {
				results[i][name] = value
			}
		}
	}
	return results, nil
}

// ReadsInput is false if the query has the same solutions for every input.
func (q *Query) ReadsInput() bool { return q.main.reads.hasInput() }

// variablesOf returns the names of the variables that a query's author wrote.
func variablesOf(body ast.Body) []ast.Var {
	return body.Vars(ast.VarVisitorParams{SkipRefCallHead: true, SkipClosures: true}).Sorted()
}
