package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

const (
	keyConflict  = "an object has more than one value for a key"
	initialItems = 4
)

// growth compiles a statement that makes or fills the result of a comprehension, a rule or a package.
// The collection is changed in place, since nothing else has it until it is complete.
func (c *functionCompiler) growth(statement ir.Stmt, made *collection) step {
	target, sources := constructionOf(statement)
	isBranch := made.isBranch(c.fn.result)
	if sources == nil {
		return c.makeEmpty(statement, target, isBranch)
	}
	parts, at := c.operands(sources), c.conflictLocation(statement)
	var add step
	switch statement.(type) {
	case *ir.ArrayAppendStmt:
		add = appendItem(target, parts[0])
	case *ir.SetAddStmt:
		add = addMember(target, parts[0], at)
	default:
		add = insertEntry(target, parts[0], parts[1], at)
	}
	if isBranch || target == c.fn.result {
		// These are the keys of a rule.
		add = withPlain(add, at, parts[0])
	}
	if !isBranch {
		return add
	}
	c.fn.hasBranches = true
	return func(m *machine, locals frame) flow {
		// The lookup may have found another definition's finished value.
		if !m.branches[locals[target]] {
			return m.fail(topdown.ConflictErr, at, keyConflict)
		}
		return add(m, locals)
	}
}

func (c *functionCompiler) makeEmpty(maker ir.Stmt, target ir.Local, isBranch bool) step {
	if array, isArray := maker.(*ir.MakeArrayStmt); isArray && array.Capacity > 0 {
		return c.refuse("a literal that iterates")
	}
	build := builderFor(maker)
	c.write(target)
	if isBranch {
		return func(m *machine, locals frame) flow {
			locals[target] = ast.NewTerm(build(nil, nil))
			m.branches[locals[target]] = true
			return proceed
		}
	}
	empty := emptyObject
	switch maker.(type) {
	case *ir.MakeArrayStmt:
		empty = emptyArray
	case *ir.MakeSetStmt:
		empty = emptySet
	}
	return func(_ *machine, locals frame) flow {
		locals[target] = empty
		return proceed
	}
}

// Most collections stay empty. They are these, until the first thing is added.
var emptyArray, emptySet, emptyObject = ast.ArrayTerm(), ast.SetTerm(), ast.ObjectTerm()

func appendItem(target ir.Local, item operand) step {
	return func(_ *machine, locals frame) flow {
		if locals[target] == emptyArray {
			locals[target] = ast.NewTerm(ast.NewArrayWithCapacity(initialItems))
		}
		array := locals[target]
		array.Value = array.Value.(*ast.Array).Append(item.in(locals))
		return proceed
	}
}

func addMember(target ir.Local, member operand, at *ast.Location) step {
	return func(m *machine, locals frame) flow {
		if locals[target] == emptySet {
			locals[target] = ast.NewTerm(ast.NewSet())
		}
		set, isSet := locals[target].Value.(ast.Set)
		if !isSet {
			return m.fail(topdown.ConflictErr, at, keyConflict)
		}
		set.Add(member.in(locals))
		return proceed
	}
}

func insertEntry(target ir.Local, key, value operand, at *ast.Location) step {
	return func(m *machine, locals frame) flow {
		if locals[target] == emptyObject {
			locals[target] = ast.NewTerm(ast.NewObject())
		}
		object, isObject := locals[target].Value.(ast.Object)
		if !isObject {
			return m.fail(topdown.ConflictErr, at, keyConflict)
		}
		key, value := key.in(locals), value.in(locals)
		existing := object.Get(key)
		switch {
		case existing == nil && m.branches[value]:
			insertBranch(object, key, value)
		case existing == nil:
			object.Insert(key, value)
		case existing != value && (m.branches[existing] || !existing.Equal(value)):
			return m.fail(topdown.ConflictErr, at, keyConflict)
		case !m.areAlike(existing, value):
			return m.failRespelt(at)
		}
		return proceed
	}
}

// insertBranch leaves the object with the hash that it has in topdown, which inserts a branch while that is empty.
// The hash decides whether a set takes the object for an equal one.
func insertBranch(object ast.Object, key, branch *ast.Term) {
	grown := branch.Value
	branch.Value = emptyObject.Value
	object.Insert(key, branch)
	branch.Value = grown
}

// seal makes the branches of a finished rule ordinary values, which no other rule may add to.
func (m *machine) seal(term *ast.Term) {
	if object, isObject := term.Value.(ast.Object); isObject {
		object.Foreach(func(_, value *ast.Term) {
			if m.branches[value] {
				delete(m.branches, value)
				m.seal(value)
			}
		})
	}
}
