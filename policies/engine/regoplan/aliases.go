package regoplan

import "github.com/open-policy-agent/opa/v1/ir"

// alias lets a new variable stand for the local that it would copy, and reports whether the first statement
// then needs no step. OPA's compiler gives every part of an expression a variable, so a third of a plan is copies.
func (c *functionCompiler) alias(statements []ir.Stmt) bool {
	s, assigns := statements[0].(*ir.AssignVarStmt)
	if !assigns || len(statements) == 1 || c.state(s.Target).isSet {
		return false
	}
	if _, leaves := statements[1].(*ir.BreakStmt); leaves {
		// Like one that ends its block, this gives a result that another branch may give instead.
		return false
	}
	if !c.isLasting(s.Source) {
		return false
	}
	source := c.operand(s.Source)
	if source.constant == nil {
		c.state(source.local).isShared = true
	}
	order := c.stateOf(s.Source).order
	*c.state(c.write(s.Target)) = localState{
		isSet: true, wasSet: true, isShared: true, constant: source.constant, place: source.local, order: order,
	}
	return true
}

// isLasting reports whether source is as good as a copy of it for the rest of its scope.
func (c *functionCompiler) isLasting(source ir.Operand) bool {
	local, isLocal := source.Value.(ir.Local)
	if !isLocal {
		// It may be a flag, which is tested in the frame.
		return source.Value != ir.Bool(true)
	}
	// `with` replaces the documents, and a copy of base data is an ordinary value.
	return local != inputLocal && !c.state(local).isBase && c.lookups[local] <= 1
}

// countLookups tells how many lookups set each local. The planner reads all the parts of a pattern into one.
func countLookups(definition *ir.Block) map[ir.Local]int {
	counts := map[ir.Local]int{}
	walk([]*ir.Block{definition}, func(_ *ir.Block, statement ir.Stmt) {
		if s, isLookup := statement.(*ir.DotStmt); isLookup {
			counts[s.Target]++
		}
	})
	return counts
}

// reset needs no step for a local that nothing can have set yet, since a frame starts undefined.
func (c *functionCompiler) reset(local ir.Local) step {
	isFresh := c.loops == 0 && !c.state(local).wasSet
	c.write(local)
	if isFresh {
		c.state(local).wasSet = false
		return nil
	}
	return func(_ *machine, locals frame) flow {
		locals[local] = nil
		return proceed
	}
}
