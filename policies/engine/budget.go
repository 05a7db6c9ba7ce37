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
	b.spent = min(b.spent+bytes, overBudget)
	if b.spent > memoryBudget {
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
	arity := ast.BuiltinMap[string(name)].Decl.Arity()
	return b.charge(ctx, builtinCosts[string(name)](operands[1:][:arity]))
}

// chargeBuiltin takes the name and the arguments of a built-in that is about to be called, or else a
// number of bytes. Nulls fill its other places. Only meterStage writes it: it is not among the capabilities.
var chargeBuiltin = &ast.Builtin{
	Name: "internal.charge", Decl: types.NewFunction(types.Args(types.A, types.A, types.A, types.A), types.B),
}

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
			body.Append(chargeExpr((*body)[0].Location, ast.IntNumberTerm(bytes)))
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
				charge := chargeExpr(expr.Location, append([]*ast.Term{ast.StringTerm(name)}, inputs...)...).Copy()
				metered = append(metered, charge)
			}
		}
		metered = append(metered, expr)
	}
	return ast.NewBody(metered...)
}

func chargeExpr(location *ast.Location, operands ...*ast.Term) *ast.Expr {
	for len(operands) < chargeBuiltin.Decl.Arity() {
		operands = append(operands, ast.NullTerm())
	}
	return chargeBuiltin.Expr(operands...).SetLocation(location)
}

// What OPA's values take, with room for the growth of their containers.
const (
	// itemBytes is an item of an array, with a small value of its own.
	itemBytes = 64
	// entryBytes is a member of a set or of an object.
	entryBytes = 160
	// cachedCallBytes is the entry for a function's result in OPA's own cache, which tests use.
	cachedCallBytes = 512
	// overBudget stands for any size beyond the budget, so that no sum or product overflows.
	overBudget = memoryBudget + 1
)

func times(a, b int) int {
	return int(min(int64(min(a, overBudget))*int64(min(b, overBudget)), overBudget))
}

// shallowSize is what a copy of a value takes that shares its parts.
func shallowSize(term *ast.Term) int {
	switch value := term.Value.(type) {
	case ast.String:
		return itemBytes + len(value)
	case ast.Number:
		return itemBytes + len(value)
	case *ast.Array:
		// The items exist already, and take a pointer and a hash each.
		return itemBytes + times(value.Len(), 16)
	case ast.Set:
		return itemBytes + times(value.Len(), entryBytes)
	case ast.Object:
		return itemBytes + times(value.Len(), entryBytes)
	}
	return itemBytes
}

// deepSize is what a value takes once no part of it is shared. It stops counting beyond the budget.
func deepSize(term *ast.Term) (size int) {
	var add func(*ast.Term) (stop bool)
	add = func(term *ast.Term) bool {
		size += shallowSize(term)
		return size > memoryBudget || eachPart(term, add)
	}
	add(term)
	return min(size, overBudget)
}

// eachPart calls visit for the items, members, keys and values of term, until one call says to stop.
func eachPart(term *ast.Term, visit func(*ast.Term) (stop bool)) (stopped bool) {
	switch value := term.Value.(type) {
	case *ast.Array:
		return value.Until(visit)
	case ast.Set:
		return value.Until(visit)
	case ast.Object:
		return value.Until(func(key, item *ast.Term) bool { return visit(key) || visit(item) })
	}
	return false
}

// literalSize is what one evaluation of the literals in node takes. A constant is built only once.
func literalSize(node any) (size int) {
	ast.WalkTerms(node, func(term *ast.Term) bool {
		if term.IsGround() {
			return true
		}
		switch term.Value.(type) {
		case *ast.Array, ast.Set, ast.Object:
			size += itemBytes + shallowSize(term)
		}
		return false
	})
	return size
}
