package regoplan

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// For p["a"], topdown matches "a" with the head of p before it runs the body, and it does the same with the output
// operand of a function. A plan computes the whole rule or the result, and compares afterwards. These checks find
// where that is not the same.

// noteHead starts a definition. Its parameters are bound, and a lookup may bind the rest of its head.
func (c *checker) noteHead(head *ast.Head) {
	c.countVariables(head.Args)
	ast.WalkVars(head, c.noteInHead)
	ast.WalkVars(head.Reference, c.noteInHead)
}

func (c *checker) noteInHead(variable ast.Var) (stop bool) {
	c.inHead.Add(variable)
	return false
}

// countVariables takes the expressions of a definition in their order.
func (c *checker) countVariables(node any) {
	ast.NewGenericVisitor(func(part any) bool {
		switch part := part.(type) {
		case ast.Var:
			c.mentions[part]++
		case ast.Body, *ast.ArrayComprehension, *ast.SetComprehension, *ast.ObjectComprehension:
			// Their expressions are counted in their turn.
			return true
		}
		return false
	}).Walk(node)
}

// isFirstMention reports whether term is a variable that neither a parameter nor an expression has bound.
func (c *checker) isFirstMention(term *ast.Term) bool {
	variable, isVariable := term.Value.(ast.Var)
	return isVariable && c.mentions[variable] <= 1
}

func (c *checker) isUnbound(term *ast.Term) bool {
	return c.isFirstMention(term) && !c.inHead.Contains(term.Value.(ast.Var))
}

// outputOf returns the definitions that an expression calls, and its output operand. That is nil if it has none.
func (c *checker) outputOf(expr *ast.Expr) (definitions []*ast.Rule, output *ast.Term) {
	if !expr.IsCall() || !expr.Operator().HasPrefix(ast.DefaultRootRef) {
		return nil, nil
	}
	definitions = c.modules.GetRulesExact(expr.Operator())
	if len(definitions) == 0 {
		return nil, nil
	}
	return definitions, expr.Operand(len(definitions[0].Head.Args))
}

// checkOutput passes a variable of the head. Only a lookup binds that, and checkLookup sees it.
func (c *checker) checkOutput(expr *ast.Expr) {
	if _, output := c.outputOf(expr); output != nil && !c.isFirstMention(output) {
		c.refuse("an output operand that has a value")
	}
}

// checkLookup takes a reference into data.
func (c *checker) checkLookup(ref ast.Ref) {
	for _, rule := range c.modules.GetRulesDynamicWithOpts(ref, ast.RulesOptions{}) {
		head := rule.Ref()
		first := len(head.GroundPrefix())
		if rule.Head.RuleKind() == ast.MultiValue {
			head = head.Append(rule.Head.Key)
		}
		for i := first; i < min(len(head), len(ref)); i++ {
			if !c.isUnbound(ref[i]) && c.changesIfGiven(rule, head[i]) {
				c.refuse("a lookup whose key changes what the rule computes")
			}
		}
	}
}

// changesIfGiven reports whether a rule may find something else if a part of its head has a value beforehand.
func (c *checker) changesIfGiven(rule *ast.Rule, part *ast.Term) bool {
	changes, isKnown := c.givenParts[part]
	if isKnown || part.IsGround() {
		return changes
	}
	// Topdown cannot match a value with {x} or {x: 1} while x is unbound.
	changes = hasOpenLiteral(part, 1) || slices.ContainsFunc(rule.Body, func(expr *ast.Expr) bool {
		if expr.IsEquality() {
			// A variable that has a value keeps it, with its order, when it is unified with such a literal.
			return hasOpenLiteral(expr.Operand(0), 2) || hasOpenLiteral(expr.Operand(1), 2)
		}
		definitions, output := c.outputOf(expr)
		return output != nil && len(part.Vars().Intersect(output.Vars())) > 0 &&
			slices.ContainsFunc(definitions, c.changesIfOutputGiven)
	})
	c.givenParts[part] = changes
	return changes
}

// Topdown passes over a definition whose value differs from a given output, and goes on to `else` or the default.
func (c *checker) changesIfOutputGiven(function *ast.Rule) bool {
	return function.Default || function.Else != nil || c.changesIfGiven(function, function.Head.Value)
}

// hasOpenLiteral reports whether term holds a set or an object of some size that has variables in its members or keys.
func hasOpenLiteral(term *ast.Term, size int) (found bool) {
	ast.WalkTerms(term, func(part *ast.Term) bool {
		var keys []*ast.Term
		switch literal := part.Value.(type) {
		case ast.Set:
			keys = literal.Slice()
		case ast.Object:
			keys = literal.Keys()
		}
		isOpen := slices.ContainsFunc(keys, func(key *ast.Term) bool { return !key.IsGround() })
		found = found || (isOpen && len(keys) >= size)
		return found || ast.IsComprehension(part.Value)
	})
	return found
}
