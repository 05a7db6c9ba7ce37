package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

func (c *functionCompiler) blocks(s *ir.BlockStmt) step {
	blocks := make([]block, len(s.Blocks))
	compile := c.block
	if c.isElseChain(s) {
		// The planner numbers the locals of each branch anew.
		compile = c.scope
	}
	for i, source := range s.Blocks {
		blocks[i] = compile(source)
	}
	return func(m *machine, locals frame) flow {
		for _, inner := range blocks {
			if f := inner.run(m, locals).outside(); f != proceed {
				return f
			}
		}
		return proceed
	}
}

// isElseChain recognises a definition with `else` by its last block, which gives the function its result.
func (c *functionCompiler) isElseChain(s *ir.BlockStmt) bool {
	if len(s.Blocks) == 0 {
		return false
	}
	last, assigns := fromEnd(s.Blocks[len(s.Blocks)-1], 0).(*ir.AssignVarOnceStmt)
	return assigns && last.Target == c.fn.result
}

func (c *functionCompiler) not(s *ir.NotStmt) step {
	if skipsRules(s) {
		return baseBesideRules(c.locationOf(s))
	}
	switch last := fromEnd(s.Block, 0).(type) {
	case *ir.ScanStmt, *ir.BlockStmt:
		// These reach their end whether or not they find a solution.
		return c.refuse("the negation of a search")
	case *ir.IsDefinedStmt:
		if last.Source != inputLocal {
			return notBody(c.scope(s.Block), last.Source)
		}
	}
	body := c.scope(s.Block)
	return func(m *machine, locals frame) flow {
		if f := body.run(m, locals); f != proceed {
			return f.outside()
		}
		return undefined
	}
}

// notBody negates a body that sets a flag for each solution. The planner does not clear the flag for the next turn
// of a loop. It tests it last in the block, which a search of rules leaves early if there is no base document.
func notBody(body block, flag ir.Local) step {
	return func(m *machine, locals frame) flow {
		locals[flag] = nil
		if f := body.run(m, locals).outside(); f != proceed {
			return f
		}
		return proceedIf(locals[flag] == nil)
	}
}

func (c *functionCompiler) scan(s *ir.ScanStmt) step {
	source, order, at := c.read(s.Source), c.state(s.Source).order, c.locationOf(s)
	l := c.loop(s)
	if order != nil {
		return order.scan(l)
	}
	return func(m *machine, locals frame) flow {
		collection := source.in(locals)
		if collection == nil {
			return undefined
		}
		if collection.Location == unsorted {
			return m.fail(topdown.InternalErr, at, "a loop visits a literal from elsewhere that is out of order")
		}
		return l.run(m, locals, collection.Value)
	}
}

func (c *functionCompiler) loop(s *ir.ScanStmt) *loop {
	l := &loop{key: c.write(s.Key), value: c.write(s.Value), untilComplete: isEvery(s)}
	c.state(s.Value).isBase = c.state(s.Source).isBase
	c.state(s.Key).isKey = true
	c.loops++
	l.body = c.scope(s.Block)
	c.fn.costly = true
	c.loops--
	return l
}

// loop visits a collection in topdown's order: arrays by position, and the rest by sorted keys.
type loop struct {
	key, value ir.Local
	body       block
	// untilComplete ends the loop once its body has run to the end.
	untilComplete bool
}

func (l *loop) run(m *machine, locals frame, collection ast.Value) (f flow) {
	var stop bool
	switch collection := collection.(type) {
	case *ast.Array:
		for i := 0; i < collection.Len() && !stop; i++ {
			f, stop = l.turn(m, locals, ast.InternedTerm(i), collection.Elem(i))
		}
	case ast.Object:
		keys := collection.KeysIterator()
		for key, more := keys.Next(); more && !stop; key, more = keys.Next() {
			f, stop = l.turn(m, locals, key, collection.Get(key))
		}
	case ast.Set:
		members := collection.Slice()
		for i := 0; i < len(members) && !stop; i++ {
			f, stop = l.turn(m, locals, members[i], members[i])
		}
	}
	return f
}

func (l *loop) turn(m *machine, locals frame, key, value *ast.Term) (after flow, stop bool) {
	if m.Cancelled() {
		return m.failCancelled(), true
	}
	locals[l.key], locals[l.value] = key, value
	f := l.body.run(m, locals)
	return f.outside(), f.outside() != proceed || (f == proceed && l.untilComplete)
}

// fromEnd returns a statement by its distance from the block's last, or nil.
func fromEnd(b *ir.Block, distance int) ir.Stmt {
	if distance >= len(b.Stmts) {
		return nil
	}
	return b.Stmts[len(b.Stmts)-1-distance]
}

// isEvery recognises the loop of `every`, whose body runs to its end for a counterexample. Topdown stops at the first.
func isEvery(s *ir.ScanStmt) bool {
	_, runsBody := fromEnd(s.Block, 2).(*ir.BlockStmt)
	_, testsFlag := fromEnd(s.Block, 1).(*ir.IsUndefinedStmt)
	_, setsFlag := fromEnd(s.Block, 0).(*ir.AssignVarStmt)
	return runsBody && testsFlag && setsFlag
}

// findEarlyExit returns the local for a definition's value if that is always the same string or boolean. Topdown then
// stops at the first solution. It skips the other definitions too, but in its index's order, so a plan runs them all.
func findEarlyExit(source *ir.Func) ir.Local {
	target, agree := noLocal, true
	var first ir.Val
	walk(source.Blocks, func(_ *ir.Block, statement ir.Stmt) {
		if s, assigns := statement.(*ir.AssignVarOnceStmt); assigns && s.Target != source.Return {
			if first == nil {
				target, first = s.Target, s.Source.Value
			}
			_, isLocal := first.(ir.Local)
			agree = agree && !isLocal && s.Source.Value == first
		}
	})
	if !agree {
		return noLocal
	}
	return target
}

// walk visits statements in their order, each with the block that holds it.
func walk(blocks []*ir.Block, visit func(*ir.Block, ir.Stmt)) {
	for _, b := range blocks {
		for _, statement := range b.Stmts {
			visit(b, statement)
			switch s := statement.(type) {
			case *ir.BlockStmt:
				walk(s.Blocks, visit)
			case *ir.ScanStmt:
				walk([]*ir.Block{s.Block}, visit)
			case *ir.NotStmt:
				walk([]*ir.Block{s.Block}, visit)
			case *ir.WithStmt:
				walk([]*ir.Block{s.Block}, visit)
			}
		}
	}
}
