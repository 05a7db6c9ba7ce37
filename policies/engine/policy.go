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

	precompiled []byte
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
