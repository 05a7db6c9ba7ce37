package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

func (c *functionCompiler) call(s *ir.CallStmt) step {
	callee := c.functions[s.Func]
	if callee == nil {
		return c.builtinCall(s)
	}
	if len(s.Args) != callee.arity {
		return c.refuse("a function that is used as a value")
	}
	c.fn.reads.add(callee.reads)
	args, target := c.operands(s.Args[documentParams:]), c.write(s.Result)
	if callee.isRule() {
		return func(m *machine, locals frame) flow {
			locals[target] = m.ruleValue(callee, locals)
			return m.after(locals[target])
		}
	}
	c.fn.costly = true
	at := c.locationOf(s)
	return func(m *machine, locals frame) flow {
		var found quirks
		for _, arg := range args {
			found |= m.quirksOf(arg.in(locals))
		}
		if found&respelt != 0 {
			return m.failRespelt(at)
		}
		locals[target] = m.functionResult(callee, args, locals, found == 0)
		return m.after(locals[target])
	}
}

// after is the flow after a call.
func (m *machine) after(result *ast.Term) flow {
	switch {
	case result != nil:
		return proceed
	case m.err != nil:
		return halt
	}
	return undefined
}

func (m *machine) enter(fn *function, caller frame) frame {
	locals := m.push(fn.locals)
	locals[inputLocal], locals[dataLocal] = caller[inputLocal], caller[dataLocal]
	return locals
}

func (m *machine) ruleValue(rule *function, caller frame) *ast.Term {
	if known := m.values[rule.slot]; known.rule != nil {
		return known.value
	}
	if shared := rule.constant.Load(); shared != nil && (shared.data == nil || shared.data == caller[dataLocal]) {
		return shared.value
	}
	locals := m.enter(rule, caller)
	value := rule.run(m, locals)
	m.pop(locals)
	if m.err != nil {
		return nil
	}
	m.values[rule.slot] = ruleValue{rule, value}
	if !m.replaced && !rule.reads.hasInput() {
		m.cache.constants = append(m.cache.constants, rule)
	}
	return value
}

func (m *machine) functionResult(fn *function, args []operand, caller frame, mayCache bool) (result *ast.Term) {
	if fn.costly && m.Cancelled() {
		// Calls that branch into more calls can take long without any loop.
		m.failCancelled()
		return nil
	}
	locals := m.enter(fn, caller)
	// The planner numbers parameters in a row.
	values := locals[fn.params[0]:][:len(args)]
	for i, arg := range args {
		values[i] = arg.in(caller)
	}
	if !fn.costly || m.replaced || !mayCache {
		result = fn.run(m, locals)
	} else if entry, found := m.calls.find(fn, values); found {
		result = entry.result
	} else {
		result = fn.run(m, locals)
		m.calls.store(entry, fn, values, result)
	}
	m.pop(locals)
	return result
}

// pathTree finds a function by its path.
type pathTree struct {
	fn       *function
	children map[ast.String]*pathTree
}

func (t *pathTree) add(path []string, fn *function) {
	for _, name := range path {
		if t.children == nil {
			t.children = map[ast.String]*pathTree{}
		}
		if t.children[ast.String(name)] == nil {
			t.children[ast.String(name)] = &pathTree{}
		}
		t = t.children[ast.String(name)]
	}
	t.fn = fn
}

// matching returns the part of the tree that path may lead to, and adds what its functions read to all.
func (t *pathTree) matching(path []operand, all *reads) *pathTree {
	if t.fn != nil {
		all.add(t.fn.reads)
	}
	found := &pathTree{fn: t.fn, children: map[ast.String]*pathTree{}}
	for name, child := range t.children {
		if len(path) > 0 && (path[0].constant == nil || name.Equal(path[0].constant.Value)) {
			found.children[name] = child.matching(path[1:], all)
		}
	}
	return found
}

// skipBaseLookup leaves the blocks that the planner puts around a dynamic call, and the block that holds them.
const skipBaseLookup flow = 4

// dynamicCall is undefined if the path leads to no rule. The plan then looks in the base document.
func (c *functionCompiler) dynamicCall(s *ir.CallDynamicStmt) step {
	path, target, at := c.operands(s.Path), c.write(s.Result), c.locationOf(s)
	candidates := c.paths.matching(path, &c.fn.reads)
	return func(m *machine, locals frame) flow {
		node := candidates
		for _, part := range path {
			name, isName := part.in(locals).Value.(ast.String)
			node = node.children[name]
			if !isName || node == nil {
				return undefined
			}
		}
		if node.fn == nil || !node.fn.isRule() {
			return m.fail(topdown.InternalErr, at, "a computed path leads to a package or a function")
		}
		locals[target] = m.ruleValue(node.fn, locals)
		if f := m.after(locals[target]); f != undefined {
			return f
		}
		return skipBaseLookup
	}
}
