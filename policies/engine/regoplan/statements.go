package regoplan

import (
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// statement returns nil if there is nothing to do at run time.
func (c *functionCompiler) statement(source ir.Stmt) step {
	if made := c.literals[source]; made != nil {
		return c.construction(source, made)
	}
	switch s := source.(type) {
	case *ir.BlockStmt:
		return c.blocks(s)
	case *ir.BreakStmt:
		leave := flow(s.Index) + 1
		return func(*machine, frame) flow { return leave }
	case *ir.NotStmt:
		return c.not(s)
	case *ir.ScanStmt:
		return c.scan(s)
	case *ir.WithStmt:
		return c.with(s)
	case *ir.CallStmt:
		return c.call(s)
	case *ir.CallDynamicStmt:
		return c.dynamicCall(s)
	case *ir.DotStmt:
		return c.dot(s)
	case *ir.ResultSetAddStmt:
		solution := c.read(s.Value)
		return func(m *machine, locals frame) flow {
			m.solutions = append(m.solutions, solution.in(locals))
			return proceed
		}
	case *ir.NopStmt, *ir.ReturnLocalStmt:
		// A function returns only at its end, and always its Return.
		return nil
	}
	return c.condition(source)
}

// condition compiles a test, and passes any other statement on.
func (c *functionCompiler) condition(source ir.Stmt) step {
	switch s := source.(type) {
	case *ir.EqualStmt:
		return c.equal(s)
	case *ir.NotEqualStmt:
		a, b := c.operand(s.A), c.operand(s.B)
		if s.B.Value == ir.Bool(false) {
			return func(_ *machine, locals frame) flow {
				value, isBoolean := a.in(locals).Value.(ast.Boolean)
				return proceedIf(!isBoolean || bool(value))
			}
		}
		return func(_ *machine, locals frame) flow { return proceedIf(!a.in(locals).Equal(b.in(locals))) }
	case *ir.IsDefinedStmt:
		return c.isDefined(s.Source, true)
	case *ir.IsUndefinedStmt:
		return c.isDefined(s.Source, false)
	case *ir.IsArrayStmt:
		return hasType[*ast.Array](c.operand(s.Source))
	case *ir.IsObjectStmt:
		return hasType[ast.Object](c.operand(s.Source))
	case *ir.IsSetStmt:
		return hasType[ast.Set](c.operand(s.Source))
	}
	return c.assignment(source)
}

func (c *functionCompiler) equal(s *ir.EqualStmt) step {
	a, b := c.operand(s.A), c.operand(s.B)
	test := func(_ *machine, locals frame) flow { return proceedIf(a.in(locals).Equal(b.in(locals))) }
	if !c.stateOf(s.A).isKey {
		return test
	}
	// This is a part of a lookup by a pattern, such as p[[x, 1]].
	at := c.locationOf(s)
	return withPlain(withPlain(test, at, a), at, b)
}

// isDefined is asked only of the input and of flags, which may have been set in a scope that has ended.
func (c *functionCompiler) isDefined(local ir.Local, want bool) step {
	c.state(local)
	c.fn.reads.add(reads{wholeInput: local == inputLocal})
	return func(_ *machine, locals frame) flow { return proceedIf((locals[local] != nil) == want) }
}

func hasType[T ast.Value](source operand) step {
	return func(_ *machine, locals frame) flow {
		_, has := source.in(locals).Value.(T)
		return proceedIf(has)
	}
}

func (c *functionCompiler) assignment(source ir.Stmt) step {
	switch s := source.(type) {
	case *ir.MakeNullStmt:
		return c.fold(s.Target, ast.NullTerm())
	case *ir.MakeNumberIntStmt:
		return c.fold(s.Target, ast.InternedTerm(s.Value))
	case *ir.AssignIntStmt:
		return c.fold(s.Target, ast.InternedTerm(s.Value))
	case *ir.MakeNumberRefStmt:
		return c.fold(s.Target, ast.NewTerm(ast.Number(c.static.Strings[s.Index].Value)))
	case *ir.ResetLocalStmt:
		return c.reset(s.Target)
	case *ir.AssignVarStmt:
		value, target := c.operand(s.Source), c.write(s.Target)
		return func(_ *machine, locals frame) flow {
			locals[target] = value.in(locals)
			return proceed
		}
	case *ir.AssignVarOnceStmt:
		return c.assignOnce(s)
	case *ir.LenStmt:
		return c.length(s)
	case *ir.ObjectMergeStmt:
		return c.merge(s)
	}
	return c.refuse(fmt.Sprintf("the statement %T", source))
}

// assignOnce gives a definition its value, and then a rule the value of a definition.
func (c *functionCompiler) assignOnce(s *ir.AssignVarOnceStmt) step {
	var value operand
	if local, isLocal := s.Source.Value.(ir.Local); isLocal && s.Target == c.fn.result && !c.state(local).isSet {
		// The definition has set it, in a scope of its own.
		value = operand{local: local}
	} else {
		value = c.operand(s.Source)
	}
	target, result, at := c.write(s.Target), c.fn.result, c.locationOf(s)
	if target == c.earlyExit {
		return func(_ *machine, locals frame) flow {
			locals[result] = value.constant
			return exitDefinition
		}
	}
	return func(m *machine, locals frame) flow {
		switch {
		case locals[target] == nil:
			locals[target] = value.in(locals)
		case !locals[target].Equal(value.in(locals)):
			return m.fail(topdown.ConflictErr, at, "a rule or a function has more than one value")
		case !m.areAlike(locals[target], value.in(locals)):
			return m.failRespelt(at)
		}
		return proceed
	}
}

func (c *functionCompiler) length(s *ir.LenStmt) step {
	source, target := c.operand(s.Source), c.write(s.Target)
	return func(_ *machine, locals frame) flow {
		// The planner asks only for that of a collection.
		collection, isCollection := source.in(locals).Value.(interface{ Len() int })
		if isCollection {
			locals[target] = ast.InternedTerm(collection.Len())
		}
		return proceedIf(isCollection)
	}
}
