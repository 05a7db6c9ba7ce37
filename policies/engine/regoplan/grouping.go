package regoplan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

// Topdown runs a comprehension that only selects by outer variables once, for all their values, and then looks its
// results up. The planner does not, which takes quadratic time. So before planning, `x = [item | body]` becomes
//
//	$groups1(null, groups); object.get(groups, [[keys]], [], x)
//	$groups1(_) := groups if { rows = [[[keys], item] | body]; regoplan.group(rows, [], groups) }
//
// That is a function so that it is no part of its package's document. It is cached as a rule is.
const groupsPrefix = "$groups"

func isGrouping(source *ir.Func) bool {
	return len(source.Path) > 0 && strings.HasPrefix(source.Path[len(source.Path)-1], groupsPrefix)
}

// grouper rewrites the indexed comprehensions of a set of modules.
type grouper struct {
	original *ast.Compiler
	// keys has the copied comprehensions that are still to be rewritten.
	keys map[ast.Value][]*ast.Term
	// module is the copy at hand, and functions counts those added to any.
	module    *ast.Module
	functions int
}

// withGroupings returns a compiler that is fit only for planning. The original stays as it is.
func withGroupings(original *ast.Compiler) (*ast.Compiler, error) {
	g := &grouper{original: original, keys: map[ast.Value][]*ast.Term{}}
	rewritten := *original
	rewritten.Modules = map[string]*ast.Module{}
	for _, name := range slices.Sorted(maps.Keys(original.Modules)) {
		g.module = &ast.Module{Package: original.Modules[name].Package}
		rewritten.Modules[name] = g.module
		for _, rule := range original.Modules[name].Rules {
			if err := g.add(rule); err != nil {
				return nil, err
			}
		}
	}
	return &rewritten, nil
}

func (g *grouper) add(rule *ast.Rule) error {
	first := len(g.module.Rules)
	originals := comprehensionsOf(rule)
	isIndexed := func(term *ast.Term) bool { return g.original.ComprehensionIndex(term) != nil }
	if !slices.ContainsFunc(originals, isIndexed) {
		g.module.Rules = append(g.module.Rules, rule)
		return nil
	}
	rule = rule.Copy()
	for i, copied := range comprehensionsOf(rule) {
		if index := g.original.ComprehensionIndex(originals[i]); index != nil {
			g.keys[copied.Value] = index.Keys
		}
	}
	g.module.Rules = append(g.module.Rules, rule)
	// The functions that this adds may hold further comprehensions.
	for i := first; i < len(g.module.Rules); i++ {
		if _, err := ast.Transform(ast.NewGenericTransformer(g.rewriteBody), g.module.Rules[i]); err != nil {
			return unsupported(err.Error())
		}
	}
	if len(g.keys) > 0 {
		return unsupported("a comprehension that cannot be grouped")
	}
	return nil
}

func comprehensionsOf(rule *ast.Rule) (found []*ast.Term) {
	ast.WalkTerms(rule, func(term *ast.Term) bool {
		if ast.IsComprehension(term.Value) {
			found = append(found, term)
		}
		return false
	})
	return found
}

func (g *grouper) rewriteBody(node any) (any, error) {
	body, isBody := node.(ast.Body)
	if !isBody {
		return node, nil
	}
	var rewritten []*ast.Expr
	for _, expr := range body {
		switch {
		case expr.IsEquality() && g.isIndexed(expr.Operand(0)):
			rewritten = append(rewritten, g.lookUp(expr.Operand(0), expr.Operand(1))...)
		case expr.IsEquality() && g.isIndexed(expr.Operand(1)):
			rewritten = append(rewritten, g.lookUp(expr.Operand(1), expr.Operand(0))...)
		default:
			rewritten = append(rewritten, expr)
		}
	}
	return ast.NewBody(rewritten...), nil
}

func (g *grouper) isIndexed(term *ast.Term) bool {
	return ast.IsComprehension(term.Value) && g.keys[term.Value] != nil
}

// lookUp adds the function for a comprehension, and returns the expressions that take its place.
func (g *grouper) lookUp(comprehension, output *ast.Term) []*ast.Expr {
	at, keys := comprehension.Location, ast.ArrayTerm(g.keys[comprehension.Value]...).Copy()
	delete(g.keys, comprehension.Value)
	var rows, empty *ast.Term
	switch c := comprehension.Value.(type) {
	case *ast.ArrayComprehension:
		rows, empty = ast.ArrayComprehensionTerm(ast.ArrayTerm(keys, c.Term), c.Body), ast.ArrayTerm()
	case *ast.SetComprehension:
		rows, empty = ast.ArrayComprehensionTerm(ast.ArrayTerm(keys, c.Term), c.Body), ast.SetTerm()
	case *ast.ObjectComprehension:
		rows, empty = ast.ArrayComprehensionTerm(ast.ArrayTerm(keys, c.Key, c.Value), c.Body), ast.ObjectTerm()
	}
	g.functions++
	name := fmt.Sprint(groupsPrefix, g.functions)
	groups, all := ast.VarTerm(name), ast.VarTerm("$rows")
	head := ast.RefHead(ast.Ref{ast.VarTerm(name)}, groups)
	head.Args, head.Location = ast.Args{ast.VarTerm("$unused")}, at
	g.module.Rules = append(g.module.Rules, &ast.Rule{Module: g.module, Location: at, Head: head, Body: ast.NewBody(
		ast.Equality.Expr(all, rows.SetLocation(at)).SetLocation(at),
		groupBuiltin.Decl.Expr(all, empty, groups).SetLocation(at),
	)})
	function := ast.NewTerm(g.module.Package.Path.Append(ast.StringTerm(name)))
	return []*ast.Expr{
		ast.NewExpr([]*ast.Term{function, ast.NullTerm(), groups}).SetLocation(at),
		ast.ObjectGet.Expr(groups, ast.ArrayTerm(keys), empty, output).SetLocation(at),
	}
}

// groupBuiltin takes rows that start with their keys, and an empty collection of the type to make of each group.
var groupBuiltin = &topdown.Builtin{
	Decl: &ast.Builtin{Name: "regoplan.group", Decl: types.NewFunction(types.Args(types.A, types.A), types.A)},
	Func: groupRows,
}

func groupRows(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	rows, growing := operands[0].Value.(*ast.Array), ast.NewObject()
	for i := range rows.Len() {
		row := rows.Elem(i).Value.(*ast.Array)
		group := growing.Get(row.Elem(0))
		if group == nil {
			group = operands[1].Copy()
			growing.Insert(row.Elem(0), group)
		}
		switch collection := group.Value.(type) {
		case *ast.Array:
			group.Value = collection.Append(row.Elem(1))
		case ast.Set:
			collection.Add(row.Elem(1))
		case ast.Object:
			if existing := collection.Get(row.Elem(1)); existing != nil && !existing.Equal(row.Elem(2)) {
				conflict := &topdown.Error{Code: topdown.ConflictErr, Location: call.Location, Message: keyConflict}
				return topdown.Halt{Err: conflict}
			}
			// Of two equal values, topdown keeps the later.
			collection.Insert(row.Elem(1), row.Elem(2))
		}
	}
	// Its hash is out of date, but it is only ever looked into.
	return yield(ast.NewTerm(growing))
}
