package regoplan

import (
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// comparisons are too frequent to go through OPA's wrappers. None can fail.
var comparisons = map[string]func(a, b *ast.Term) bool{
	ast.Equal.Name:         (*ast.Term).Equal,
	ast.NotEqual.Name:      func(a, b *ast.Term) bool { return !a.Equal(b) },
	ast.LessThan.Name:      func(a, b *ast.Term) bool { return a.Value.Compare(b.Value) < 0 },
	ast.LessThanEq.Name:    func(a, b *ast.Term) bool { return a.Value.Compare(b.Value) <= 0 },
	ast.GreaterThan.Name:   func(a, b *ast.Term) bool { return a.Value.Compare(b.Value) > 0 },
	ast.GreaterThanEq.Name: func(a, b *ast.Term) bool { return a.Value.Compare(b.Value) >= 0 },
}

// builtin has no declaration if name is not a built-in's.
func (l *linker) builtin(name string) topdown.Builtin {
	if custom := l.options.Builtins[name]; custom != nil {
		return *custom
	}
	if shortcut := shortcuts[name]; shortcut != nil {
		return topdown.Builtin{Decl: ast.BuiltinMap[name], Func: shortcut}
	}
	return topdown.Builtin{Decl: ast.BuiltinMap[name], Func: topdown.GetBuiltin(name)}
}

func (c *functionCompiler) builtinCall(s *ir.CallStmt) step {
	args, target := c.operands(s.Args), c.write(s.Result)
	if compare := comparisons[s.Func]; compare != nil {
		a, b := args[0], args[1]
		return func(_ *machine, locals frame) flow {
			locals[target] = ast.InternedTerm(compare(a.in(locals), b.in(locals)))
			return proceed
		}
	}
	builtin := c.builtin(s.Func)
	// A plan caches rules for longer than topdown does, and has no clock, seed, tracer or printer.
	if builtin.Func == nil || builtin.Decl.Nondeterministic || builtin.Decl.Decl.Result() == nil || builtin.Decl == ast.Trace {
		return c.refuse("a built-in that is not a pure function")
	}
	if builtin.Decl.Relation {
		return c.refuse("a relation without an output")
	}
	call, at, strict := builtin.Func, c.locationOf(s), c.options.StrictBuiltinErrors
	return func(m *machine, locals frame) flow {
		operands := m.pushOperands(args, locals)
		m.builtinContext.Location, m.result = at, nil
		err := call(m.builtinContext, operands, m.keep)
		m.pop(operands)
		if err != nil {
			return m.builtinFailed(err, strict)
		}
		locals[target] = m.result
		return proceedIf(m.result != nil)
	}
}

func (m *machine) pushOperands(args []operand, locals frame) frame {
	operands := m.push(len(args))
	for i, arg := range args {
		operands[i] = arg.in(locals)
	}
	return operands
}

func (m *machine) builtinFailed(err error, strict bool) flow {
	if halted, isHalt := errors.AsType[topdown.Halt](err); isHalt {
		err = halted.Err
	} else if !strict {
		return undefined
	}
	m.err = err
	return halt
}

// relationAt returns the first two statements if they call a relation, such as walk, and scan its solutions.
func (c *functionCompiler) relationAt(statements []ir.Stmt) (*ir.CallStmt, *ir.ScanStmt) {
	call, isCall := statements[0].(*ir.CallStmt)
	if !isCall || len(statements) < 2 {
		return nil, nil
	}
	scan, isScan := statements[1].(*ir.ScanStmt)
	if decl := c.builtin(call.Func).Decl; !isScan || scan.Source != call.Result || decl == nil || !decl.Relation {
		return nil, nil
	}
	return call, scan
}

var errLoopEnded = topdown.Halt{Err: errors.New("the loop has ended")}

// relation takes one solution at a time. The planner expects them in an array, but all the paths of a deep value may not fit in memory.
func (c *functionCompiler) relation(s *ir.CallStmt, scan *ir.ScanStmt) step {
	args, l := c.operands(s.Args), c.loop(scan)
	call, at, strict := c.builtin(s.Func).Func, c.locationOf(s), c.options.StrictBuiltinErrors
	return func(m *machine, locals frame) flow {
		operands, after, stop := m.pushOperands(args, locals), proceed, false
		m.builtinContext.Location = at
		err := call(m.builtinContext, operands, func(solution *ast.Term) error {
			if after, stop = l.turn(m, locals, nil, solution); stop {
				return errLoopEnded
			}
			return nil
		})
		m.pop(operands)
		if err != nil && !stop {
			return m.builtinFailed(err, strict)
		}
		return after
	}
}
