package regoplan

import (
	"errors"
	"strings"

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
	decl := builtin.Decl
	if builtin.Func == nil || decl.Nondeterministic || decl.Decl.Result() == nil || decl == ast.Trace {
		return c.refuse("a built-in that is not a pure function")
	}
	if decl.Relation {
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

// relation takes one solution at a time. The planner expects an array, but a deep value's paths may not fit in memory.
func (c *functionCompiler) relation(s *ir.CallStmt, scan *ir.ScanStmt) step {
	args, l := c.operands(s.Args), c.loop(scan)
	call, at, strict := c.builtin(s.Func).Func, c.locationOf(s), c.options.StrictBuiltinErrors
	return func(m *machine, locals frame) flow {
		operands := m.pushOperands(args, locals)
		after, stop := proceed, false
		m.builtinContext.Location = at
		err := call(m.builtinContext, operands, func(solution *ast.Term) error {
			after, stop = l.turn(m, locals, nil, solution)
			if stop {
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

// shortcuts answer the usual calls of built-ins that are frequent and slow, and pass the others to OPA's own.
var shortcuts = map[string]topdown.BuiltinFunc{
	ast.Concat.Name: concat, ast.Replace.Name: replace, ast.ObjectFilter.Name: filterObject,
}

// concat joins a few strings, such as those of a need's name, without the buffer that lets OPA's be cancelled.
func concat(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	var texts [8]string
	separator, isText := operands[0].Value.(ast.String)
	parts, isArray := operands[1].Value.(*ast.Array)
	if !isText || !isArray || parts.Len() > len(texts) || parts.Until(isNotString) {
		return topdown.GetBuiltin(ast.Concat.Name)(call, operands, yield)
	}
	for i := range parts.Len() {
		texts[i] = string(parts.Elem(i).Value.(ast.String))
	}
	return yield(ast.StringTerm(strings.Join(texts[:parts.Len()], string(separator))))
}

// replace spares the usual call the kilobytes of tables that OPA's builds each time. Policies parse quantities with it.
func replace(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	text, isText := operands[0].Value.(ast.String)
	old, _ := operands[1].Value.(ast.String)
	replacement, isReplacement := operands[2].Value.(ast.String)
	// OPA's can be cancelled, which matters only if the text grows.
	if isText && isReplacement && old != "" && len(replacement) <= len(old) {
		return yield(ast.StringTerm(strings.ReplaceAll(string(text), string(old), string(replacement))))
	}
	return topdown.GetBuiltin(ast.Replace.Name)(call, operands, yield)
}

// filterObject looks names up in the object. OPA's own first makes both a set and an object of them.
func filterObject(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	object, isObject := operands[0].Value.(ast.Object)
	names, isList := operands[1].Value.(interface {
		Until(func(*ast.Term) bool) bool
	})
	if !isObject || !isList || names.Until(isNotString) {
		return topdown.GetBuiltin(ast.ObjectFilter.Name)(call, operands, yield)
	}
	kept := ast.NewObject()
	names.Until(func(name *ast.Term) bool {
		if value := object.Get(name); value != nil {
			kept.Insert(name, value)
		}
		return false
	})
	return yield(ast.NewTerm(kept))
}

func isNotString(term *ast.Term) bool {
	_, isString := term.Value.(ast.String)
	return !isString
}
