package regoplan

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

func (c *functionCompiler) dot(s *ir.DotStmt) step {
	key := c.operand(s.Key)
	var source operand
	if field, isName := s.Key.Value.(ir.StringIndex); isName && s.Source.Value == inputLocal {
		c.fn.reads.addField(c.static.Strings[field].Value)
		source = operand{local: inputLocal}
	} else {
		source = c.operand(s.Source)
	}
	earlier := c.state(s.Target).patternKeys
	if slices.ContainsFunc(earlier, key.mayEqual) {
		return c.refuse(repeatedPatternKey)
	}
	parent, target, at := c.stateOf(s.Source), c.write(s.Target), c.locationOf(s)
	c.state(target).patternKeys = slices.Concat(earlier, []operand{key})
	c.state(target).isBase, c.state(target).isKey = parent.isBase, parent.isKey
	lookUp := plainDot(source, key, target)
	if parent.isBase {
		lookUp = baseDot(source, key, target, at)
	}
	return withPlain(lookUp, at, key)
}

func plainDot(source, key operand, target ir.Local) step {
	return func(_ *machine, locals frame) flow {
		parent := source.in(locals)
		if parent == nil {
			return undefined
		}
		locals[target] = parent.Get(key.in(locals))
		return proceedIf(locals[target] != nil)
	}
}

// baseDot reads the base document. OPA's store takes 1 and "1" for the same step of a path, which is left to topdown.
func baseDot(source, key operand, target ir.Local, at *ast.Location) step {
	return func(m *machine, locals frame) flow {
		parent, name := source.in(locals), key.in(locals)
		locals[target] = parent.Get(name)
		if locals[target] != nil {
			return proceed
		}
		var retyped *ast.Term
		switch name := name.Value.(type) {
		case ast.Number:
			retyped = ast.StringTerm(string(name))
		case ast.String:
			if position, isInteger := ast.Number(name).Int(); isInteger {
				retyped = ast.InternedTerm(position)
			}
		}
		if retyped != nil && parent.Get(retyped) != nil {
			return m.fail(topdown.InternalErr, at, "a key of the base document has another type")
		}
		return undefined
	}
}

// merge joins a part of the base document with the rules at the same path.
func (c *functionCompiler) merge(s *ir.ObjectMergeStmt) step {
	base, virtual, target, at := c.read(s.A), c.read(s.B), c.write(s.Target), c.locationOf(s)
	return func(m *machine, locals frame) flow {
		if object, isObject := base.in(locals).Value.(ast.Object); isObject {
			if merged, disjoint := object.Merge(virtual.in(locals).Value.(ast.Object)); disjoint {
				locals[target] = ast.NewTerm(merged)
				return proceed
			}
		}
		return m.fail(topdown.WithMergeErr, at, "the base document overlaps a rule")
	}
}

// with replaces a part of a document for a block. The planner undoes that with a second such statement inside it.
func (c *functionCompiler) with(s *ir.WithStmt) step {
	path := make([]*ast.Term, len(s.Path))
	for i, index := range s.Path {
		path[i] = c.stringAt(index)
	}
	document, value, body := c.read(s.Local).local, c.operand(s.Value), c.block(s.Block)
	return func(m *machine, locals frame) flow {
		original, values, replaced := locals[document], m.values, m.replaced
		locals[document] = replaceAt(original, path, value.in(locals))
		m.values = m.cache.values
		m.replaced = m.documents != Documents{Input: locals[inputLocal], Data: locals[dataLocal]}
		if m.replaced {
			m.values = make([]ruleValue, len(values))
		}
		f := body.run(m, locals)
		locals[document], m.values, m.replaced = original, values, replaced
		if f == undefined {
			return f
		}
		return f.outside()
	}
}

// replaceAt copies the objects along path, and makes one of whatever else is in the way.
func replaceAt(document *ast.Term, path []*ast.Term, value *ast.Term) *ast.Term {
	if len(path) == 0 {
		return value
	}
	copied := ast.NewObject()
	var child *ast.Term
	if document != nil {
		if object, isObject := document.Value.(ast.Object); isObject {
			object.Foreach(func(key, item *ast.Term) {
				if key.Equal(path[0]) {
					child = item
				} else {
					copied.Insert(key, item)
				}
			})
		}
	}
	copied.Insert(path[0], replaceAt(child, path[1:], value))
	return ast.NewTerm(copied)
}
