// Package engine compiles and evaluates Rego policies. docs/reference/policy-contract.md
// describes what a policy provides and what it is given.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// Source is the text of a policy, with the libraries that it imports.
type Source struct {
	// Package is the Rego package that holds defaults, needs, deny and warn.
	// If it is empty, exactly one package must have such rules.
	Package string
	// Modules maps file names to Rego.
	Modules map[string]string
	// Data is the root of the data document.
	Data map[string]any
	// Parameters become input.parameters.
	Parameters map[string]any
	// Trusted is for upfront's own modules, which `opa check` has passed and whose input is bounded.
	// They are spared the type check and the memory budget. They may not use `with`, which needs types.
	Trusted bool
	// Print keeps the calls of print(), which are otherwise removed.
	Print bool
	// Precompiled is what Precompile has written, compressed by gzip. It counts only while the modules are unchanged.
	Precompiled []byte
}

// Policy is compiled Rego with its parameters. It is safe for concurrent use.
type Policy struct {
	*program

	parameters ast.Value
	// running lets a runaway policy take no more of the processors than one request for each.
	// There are at least two places, since a large review may hold one for long.
	running chan struct{}
	// large has the places of the evaluations that have spent more than largeEvaluation.
	large chan struct{}
	// lastDefaults spares evaluating and decoding defaults that are the same each time.
	lastDefaults atomic.Pointer[decodedDefaults]
}

// Compile checks source against the contract and the allowed built-ins. Faults explains its error.
func Compile(source Source) (*Policy, error) {
	compiled, err := compileProgram(source)
	if err != nil {
		return nil, err
	}
	return Bind(&Policy{program: compiled}, source.Parameters)
}

// Bind returns a policy that shares the compiled Rego of another, with parameters and limits of its own.
func Bind(compiled *Policy, parameters map[string]any) (*Policy, error) {
	value, err := ast.InterfaceToValue(parameters)
	if err != nil {
		return nil, fmt.Errorf("parameters: %w", err)
	}
	return &Policy{
		program: compiled.program, parameters: value,
		running: make(chan struct{}, max(runtime.GOMAXPROCS(0), 2)), large: make(chan struct{}, maxLargeEvaluations),
	}, nil
}

// HasDefaults reports whether the policy sets defaults.
func (p *Policy) HasDefaults() bool { return p.defaults != nil }

// HasRules reports whether the policy has a deny or warn rule.
func (p *Policy) HasRules() bool { return p.findings != nil }

func (p *Policy) evaluate(ctx context.Context, q evaluator, input *Input) (topdown.QueryResult, error) {
	select {
	case p.running <- struct{}{}:
		defer func() { <-p.running }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	memory := &budget{spent: input.spent, large: p.large}
	defer memory.release()

	result, err := q.evaluate(ctx, input, memory)
	input.spent = memory.spent
	for _, value := range result {
		if err == nil && p.metered {
			// A value that shares its parts is small until it is decoded.
			err = memory.charge(ctx, deepSize(value))
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, withoutOperands(err)
	}
	return result, nil
}

// withoutOperands cuts a built-in's error after its name, since the rest may quote embedded config.
func withoutOperands(err error) error {
	failure, ok := errors.AsType[*topdown.Error](err)
	if !ok || (failure.Code != topdown.BuiltinErr && failure.Code != topdown.TypeErr) {
		return err
	}
	builtin, _, _ := strings.Cut(failure.Message, ":")
	return fmt.Errorf("%v: %s: %s cannot take its arguments", failure.Location, failure.Code, builtin)
}

// program is compiled Rego. Policies that differ only in their parameters share one.
type program struct {
	root  ast.Ref
	rules map[string]finding.Rule
	// data is the base document.
	data *ast.Term
	// metered says that the memory budget applies.
	metered bool
	// objectReads and readsSecrets are what the text of the needs spells out.
	objectReads  []contract.ObjectsNeed
	readsSecrets bool
	// An evaluator is nil if the program has none of the rules that it reads.
	defaults, needs, findings evaluator
}

// decisions has the documents that each query of a program reads: defaults, needs and findings.
var decisions = [...][]string{{"defaults"}, {"needs"}, {"deny", "warn", sharedDecision}}

// evaluators returns the places of the program's own, in the order of decisions.
func (p *program) evaluators() [len(decisions)]*evaluator {
	return [...]*evaluator{&p.defaults, &p.needs, &p.findings}
}

func compileProgram(source Source) (*program, error) {
	choice, err := selectedEvaluator()
	if err != nil {
		return nil, err
	}
	data, err := ast.InterfaceToValue(source.Data)
	if err != nil {
		return nil, fmt.Errorf("data: %w", err)
	}
	if summary, _ := source.readPrecompiled(); summary != nil && choice != EvaluatorOPA {
		return loadProgram(source, summary, ast.NewTerm(data), choice)
	}
	p, compiler, err := compileModules(source)
	if err != nil {
		return nil, err
	}
	p.data = ast.NewTerm(data)
	queries := &evaluators{compiler: compiler, recompile: source.dialect().recompiler(source.Modules)}
	for i, body := range p.queries(compiler) {
		if len(body) == 0 {
			continue
		}
		*p.evaluators()[i], err = queries.forQuery(body)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// compileModules returns a program that has neither data nor evaluators.
func compileModules(source Source) (*program, *ast.Compiler, error) {
	p, modules, err := declare(source)
	if err != nil {
		return nil, nil, err
	}
	compiler, err := source.dialect().compile(modules)
	if err != nil {
		return nil, nil, err
	}
	p.metered = !source.Trusted
	p.inspectNeeds(compiler)
	return p, compiler, nil
}

// queries returns one for each of decisions, which reads each document into a variable of its name.
// It is empty if the program has none of them.
func (p *program) queries(compiler *ast.Compiler) (bodies [len(decisions)]ast.Body) {
	for i, names := range decisions {
		for _, name := range names {
			if len(compiler.GetRules(p.ref(name))) > 0 {
				bodies[i].Append(p.reading(name))
			}
		}
	}
	return bodies
}

func (p *program) reading(decision string) *ast.Expr {
	return ast.Equality.Expr(ast.VarTerm(decision), ast.NewTerm(p.ref(decision)))
}

// ref names a document in the policy's package.
func (p *program) ref(steps ...string) ast.Ref {
	ref := p.root
	for _, step := range steps {
		ref = ref.Append(ast.StringTerm(step))
	}
	return ref
}
