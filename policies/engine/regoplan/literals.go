package regoplan

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// collection is an array, set or object that a function makes, with the statements that fill it.
type collection struct {
	maker, last ir.Stmt
	block       *ir.Block
	target      ir.Local
	// grows says that other blocks fill it, as in a comprehension. Otherwise it is a literal, built in one step.
	grows bool
	// parts are a literal's items, or its keys and values in turn.
	parts []ir.Operand
}

// isBranch reports whether it is an inner object or set of a rule such as p[a][b], made only if a lookup fails.
func (c *collection) isBranch(result ir.Local) bool {
	return c.grows && c.target != result && fromEnd(c.block, 0) == c.maker
}

// literals gives each statement that makes or fills a collection that collection.
type literals map[ir.Stmt]*collection

func findLiterals(source *ir.Func) literals {
	found, byLocal := literals{}, map[ir.Local]*collection{}
	walk(source.Blocks, func(b *ir.Block, statement ir.Stmt) {
		target, parts := constructionOf(statement)
		if target == noLocal {
			return
		}
		if parts == nil {
			byLocal[target] = &collection{maker: statement, block: b, target: target, grows: target == source.Return}
		}
		made := byLocal[target]
		made.last = statement
		made.grows = made.grows || b != made.block
		made.parts = append(made.parts, parts...)
		found[statement] = made
	})
	return found
}

// constructionOf returns the collection that a statement makes or fills, and what it adds.
func constructionOf(statement ir.Stmt) (target ir.Local, parts []ir.Operand) {
	switch s := statement.(type) {
	case *ir.MakeArrayStmt:
		return s.Target, nil
	case *ir.MakeSetStmt:
		return s.Target, nil
	case *ir.MakeObjectStmt:
		return s.Target, nil
	case *ir.ArrayAppendStmt:
		return s.Array, []ir.Operand{s.Value}
	case *ir.SetAddStmt:
		return s.Set, []ir.Operand{s.Value}
	case *ir.ObjectInsertStmt:
		return s.Object, []ir.Operand{s.Key, s.Value}
	case *ir.ObjectInsertOnceStmt:
		return s.Object, []ir.Operand{s.Key, s.Value}
	}
	return noLocal, nil
}

func (c *functionCompiler) construction(statement ir.Stmt, made *collection) step {
	switch {
	case made.grows:
		return c.growth(statement, made)
	case statement == made.last:
		return c.literal(made)
	}
	return nil
}

func (c *functionCompiler) literal(made *collection) step {
	parts, build := c.operands(made.parts), builderFor(made.maker)
	order := writtenOrderOf(made.maker, parts)
	target, at := c.write(made.target), c.locationOf(made.maker)
	c.state(target).order = order
	if !slices.ContainsFunc(parts, func(part operand) bool { return part.constant == nil }) {
		if value := build(parts, nil); value != nil {
			c.state(target).constant = order.term(value, nil)
			return nil
		}
	}
	return func(m *machine, locals frame) flow {
		value := build(parts, locals)
		if value == nil {
			return m.fail(topdown.ConflictErr, at, "an object repeats a key")
		}
		locals[target] = order.term(value, locals)
		return proceed
	}
}

// builder returns nil for an object that repeats a key.
type builder func(parts []operand, locals frame) ast.Value

func builderFor(maker ir.Stmt) builder {
	switch maker.(type) {
	case *ir.MakeArrayStmt:
		return buildArray
	case *ir.MakeSetStmt:
		return buildSet
	}
	return buildObject
}

func buildArray(parts []operand, locals frame) ast.Value {
	items := make([]*ast.Term, len(parts))
	for i, part := range parts {
		items[i] = part.in(locals)
	}
	return ast.NewArray(items...)
}

func buildSet(parts []operand, locals frame) ast.Value {
	set := ast.NewSetWithCapacity(len(parts))
	for _, part := range parts {
		set.Add(part.in(locals))
	}
	return set
}

func buildObject(parts []operand, locals frame) ast.Value {
	object := ast.NewObjectWithCapacity(len(parts) / 2)
	for i := 0; i < len(parts); i += 2 {
		object.Insert(parts[i].in(locals), parts[i+1].in(locals))
	}
	if object.Len() < len(parts)/2 {
		return nil
	}
	return object
}
