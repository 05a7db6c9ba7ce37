package engine

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

const (
	// memoryBudget bounds the values that a user's policy builds for one object, garbage included.
	// Go cannot tell what one goroutine has allocated, so the policy is charged an estimate
	// before each step that builds something. That also gives the same result on any machine.
	memoryBudget = 64 << 20
	// Only maxLargeEvaluations of one policy may be past largeEvaluation at once. Others wait there.
	largeEvaluation     = 4 << 20
	maxLargeEvaluations = 2
)

// ErrMemoryBudget is the cause of an evaluation that would build too much.
var ErrMemoryBudget = fmt.Errorf("it builds more than %d MiB of values", memoryBudget>>20)

// budget is the account of one evaluation.
type budget struct {
	spent int
	large chan struct{}
	// isLarge says that it has a place in large.
	isLarge bool
	// overrun is the error of the charge that broke the budget, with its place.
	overrun error
}

type budgetKey struct{}

// in returns a context that takes the budget to meterBuiltins.
func (b *budget) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, budgetKey{}, b)
}

// meterBuiltins gives both evaluators chargeBuiltin.
var meterBuiltins = map[string]*topdown.Builtin{chargeBuiltin.Name: {Decl: chargeBuiltin, Func: chargeBudget}}

func chargeBudget(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	memory := call.Context.Value(budgetKey{}).(*budget)
	if err := memory.chargeCall(call.Context, operands); err != nil {
		memory.overrun = fmt.Errorf("%v: %w", call.Location, err)
		return topdown.Halt{Err: memory.overrun}
	}
	return yield(ast.InternedTerm(true))
}

func (b *budget) charge(ctx context.Context, bytes int) error {
	if b.spent = min(b.spent+bytes, overBudget); b.spent > memoryBudget {
		return ErrMemoryBudget
	}
	if b.spent > largeEvaluation && !b.isLarge {
		select {
		case b.large <- struct{}{}:
			b.isLarge = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func (b *budget) release() {
	if b.isLarge {
		<-b.large
	}
}

// chargeCall implements chargeBuiltin.
func (b *budget) chargeCall(ctx context.Context, operands []*ast.Term) error {
	name, isCall := operands[0].Value.(ast.String)
	if !isCall {
		bytes, _ := operands[0].Value.(ast.Number).Int()
		return b.charge(ctx, bytes)
	}
	return b.charge(ctx, builtinCosts[string(name)](arguments{operands[1].Value.(*ast.Array)}))
}

// chargeBuiltin takes the name and the arguments of a built-in that is about to be called, or
// else a number of bytes. Only meterStage writes it: it is not among the capabilities.
var chargeBuiltin = &ast.Builtin{Name: "internal.charge", Decl: types.NewFunction(types.Args(types.A, types.A), types.B)}

// meterStage is a stage of the compiler that puts a charge before each call of a built-in that builds
// a value, and at the end of each body whose result is kept. A function's result costs callBytes besides.
func meterStage(callBytes int) ast.CompilerStageDefinition {
	return ast.CompilerStageDefinition{Name: "MeterMemory", Stage: func(compiler *ast.Compiler) *ast.Error {
		for _, module := range compiler.Modules {
			for _, rule := range module.Rules {
				chargeResults(rule, callBytes)
				// ast.Transform would write to OPA's interned terms, which other goroutines read.
				ast.NewGenericVisitor(func(node any) bool {
					for _, body := range bodiesOf(node) {
						*body = chargeCalls(*body)
					}
					return false
				}).Walk(rule)
			}
		}
		return nil
	}}
}

func chargeResults(rule *ast.Rule, callBytes int) {
	add := func(body *ast.Body, bytes int) {
		if bytes > 0 {
			body.Append(chargeExpr((*body)[0].Location, ast.IntNumberTerm(bytes), ast.NullTerm()))
		}
	}
	ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case *ast.ArrayComprehension:
			add(&node.Body, itemBytes+literalSize(node))
		case *ast.SetComprehension:
			add(&node.Body, entryBytes+literalSize(node))
		case *ast.ObjectComprehension:
			add(&node.Body, entryBytes+literalSize(node))
		case *ast.Rule:
			if len(node.Head.Args) > 0 {
				add(&node.Body, callBytes+literalSize(node.Head)+literalSize(node.Body))
			} else if node.Head.RuleKind() == ast.MultiValue || !node.Head.Ref().IsGround() {
				add(&node.Body, entryBytes+literalSize(node.Head)+literalSize(node.Body))
			}
		}
		return false
	}).Walk(rule)
}

func bodiesOf(node any) []*ast.Body {
	switch node := node.(type) {
	case *ast.Rule:
		return []*ast.Body{&node.Body}
	case *ast.ArrayComprehension:
		return []*ast.Body{&node.Body}
	case *ast.SetComprehension:
		return []*ast.Body{&node.Body}
	case *ast.ObjectComprehension:
		return []*ast.Body{&node.Body}
	case *ast.Expr:
		switch terms := node.Terms.(type) {
		case *ast.Every:
			return []*ast.Body{&terms.Body}
		case *ast.Not:
			return []*ast.Body{&terms.Body}
		case *ast.LogicalAnd:
			return []*ast.Body{&terms.Lhs, &terms.Rhs}
		case *ast.LogicalOr:
			return []*ast.Body{&terms.Lhs, &terms.Rhs}
		}
	}
	return nil
}

func chargeCalls(body ast.Body) ast.Body {
	var metered []*ast.Expr
	for _, expr := range body {
		if expr.IsCall() {
			if name := expr.Operator().String(); builtinCosts[name] != nil {
				inputs := expr.Operands()[:ast.BuiltinMap[name].Decl.Arity()]
				charge := chargeExpr(expr.Location, ast.StringTerm(name), ast.ArrayTerm(inputs...).Copy())
				metered = append(metered, charge)
			}
		}
		metered = append(metered, expr)
	}
	return ast.NewBody(metered...)
}

func chargeExpr(location *ast.Location, operands ...*ast.Term) *ast.Expr {
	return chargeBuiltin.Expr(operands...).SetLocation(location)
}
