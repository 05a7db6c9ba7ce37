package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Topdown does not build a literal such as {a, b} or {a: 1, b: 2} before it iterates. It goes by the names of the
// variables, and so visits equal members twice and others out of order. A plan does the same in the body that has
// the literal. Elsewhere the order depends on what topdown has cached, so such a loop is left to it.

// unsorted stands as the location of a value whose literal has its members or keys twice or out of order.
var unsorted = &ast.Location{}

// writtenOrder has the keys and values of a set or object literal, as topdown visits them.
type writtenOrder struct{ keys, values []operand }

// writtenOrderOf returns nil for a literal that has only one order.
func writtenOrderOf(maker ir.Stmt, parts []operand) *writtenOrder {
	order := &writtenOrder{}
	switch maker.(type) {
	case *ir.MakeSetStmt:
		order.keys, order.values = parts, parts
	case *ir.MakeObjectStmt:
		for i := 0; i < len(parts); i += 2 {
			order.keys, order.values = append(order.keys, parts[i]), append(order.values, parts[i+1])
		}
	}
	for _, key := range order.keys {
		if key.constant == nil && len(order.keys) > 1 {
			return order
		}
	}
	if order.isSorted(nil) {
		return nil
	}
	return order
}

func (o *writtenOrder) isSorted(locals frame) bool {
	for i := 1; i < len(o.keys); i++ {
		if o.keys[i-1].in(locals).Value.Compare(o.keys[i].in(locals).Value) >= 0 {
			return false
		}
	}
	return true
}

// term may be called on nil.
func (o *writtenOrder) term(value ast.Value, locals frame) *ast.Term {
	if o != nil && !o.isSorted(locals) {
		return &ast.Term{Value: value, Location: unsorted}
	}
	return ast.NewTerm(value)
}

func (o *writtenOrder) scan(l *loop) step {
	return func(m *machine, locals frame) (f flow) {
		var stop bool
		for i := 0; i < len(o.keys) && !stop; i++ {
			f, stop = l.turn(m, locals, o.keys[i].in(locals), o.values[i].in(locals))
		}
		return f
	}
}

// skipsRules recognises the test by which a loop over the base document passes over the names of a package's rules.
func skipsRules(s *ir.NotStmt) bool {
	_, looksUp := fromEnd(s.Block, 0).(*ir.DotStmt)
	return looksUp && len(s.Block.Stmts) == 1
}

// baseBesideRules takes the place of that test. Topdown visits the base document first, and the plan last.
func baseBesideRules(at *ast.Location) step {
	return func(m *machine, _ frame) flow {
		return m.fail(topdown.InternalErr, at, "a loop visits both rules and the base document")
	}
}
