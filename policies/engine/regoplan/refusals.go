package regoplan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// These bound a plan's size. The planner copies the rest of a body for each rule that a reference
// may stand for, and copies all that an expression calls if a `with` replaces a rule there.
const (
	maxCopies        = 1024
	maxReplacedRules = 8
)

// maxScannedBytes bounds the planner's time. It reads an expression's whole text for each term, which is quadratic.
const maxScannedBytes = 1 << 28

// If a and b are equal, topdown matches only one of the values of {a: 1, b: 2}, and a plan both.
const repeatedPatternKey = "a pattern whose keys may be equal"

// checker finds the Rego that the planner translates into something other than what topdown does.
type checker struct {
	modules               *ast.Compiler
	copies, replacedRules int
	scannedBytes          int64
	keys                  keyPositions
	// mentions counts the variables of a rule so far, and inHead has those of its head.
	mentions map[ast.Var]int
	inHead   ast.VarSet
	// givenParts has the answers of changesIfGiven.
	givenParts map[*ast.Term]bool
	err        error
}

func newChecker(modules *ast.Compiler) *checker {
	return &checker{
		modules: modules, keys: keyPositions{},
		mentions: map[ast.Var]int{}, inHead: ast.VarSet{}, givenParts: map[*ast.Term]bool{},
	}
}

// checkModules also notes the keys of comprehensions, which spares another walk.
func checkModules(modules *ast.Compiler) (keyPositions, error) {
	c := newChecker(modules)
	for _, name := range slices.Sorted(maps.Keys(modules.Modules)) {
		for _, rule := range modules.Modules[name].Rules {
			c.checkHead(rule)
			c.check(rule)
		}
	}
	return c.keys, c.err
}

func checkQuery(modules *ast.Compiler, body ast.Body) error {
	c := newChecker(modules)
	c.check(body)
	return c.err
}

func (c *checker) refuse(reason string) { c.err = cmp.Or(c.err, unsupported(reason)) }

// check takes a rule or a body.
func (c *checker) check(root ast.Node) {
	c.copies = 1
	clear(c.mentions)
	clear(c.inHead)
	terms, longest := 0, 0
	ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case *ast.Head:
			longest = max(longest, textLength(node.Location))
			c.noteHead(node)
		case *ast.Expr:
			longest = max(longest, textLength(node.Location))
			c.countVariables(node)
			c.checkExpr(node)
		case *ast.With:
			c.checkWith(node)
		case *ast.Term:
			terms++
			c.checkTerm(node)
			c.keys.add(node)
		}
		return c.err != nil
	}).Walk(root)
	c.scannedBytes += int64(terms) * int64(longest)
	if c.scannedBytes > maxScannedBytes {
		c.refuse("expressions that are too long")
	}
}

func textLength(at *ast.Location) int {
	if at == nil {
		return 0
	}
	return len(at.Text)
}

// checkHead looks at a rule such as p[key], which the planner joins only with single values directly below p.
func (c *checker) checkHead(rule *ast.Rule) {
	ref := rule.Ref()
	prefix := ref.StringPrefix()
	if len(prefix) == len(ref) {
		return
	}
	if ref[len(prefix)].IsGround() || rule.Else != nil || rule.Default {
		// Topdown takes p[443] for a rule of its own, as it does p.a. The planner takes it for an entry of p.
		// The compiler makes a variable of a key such as {1}, and topdown then passes over `else` and the default.
		c.refuse("a head whose constant key is not a string")
	}
	for _, other := range c.modules.GetRulesWithPrefix(prefix) {
		if extra := len(other.Ref().StringPrefix()) - len(prefix); extra > 1 || (extra == 1 && !isPlainValue(other)) {
			c.refuse("rules whose heads overlap")
		}
	}
}

func isPlainValue(rule *ast.Rule) bool {
	isValue := rule.Head.RuleKind() == ast.SingleValue && len(rule.Head.Args) == 0
	return isValue && rule.Ref().IsGround() && rule.Else == nil && !rule.Default
}

func (c *checker) checkTerm(term *ast.Term) {
	ref, isRef := term.Value.(ast.Ref)
	if !isRef || !ref.HasPrefix(ast.DefaultRootRef) {
		return
	}
	c.checkLookup(ref)
	if ref.IsGround() {
		return
	}
	if node := c.modules.RuleTree.Find(ref.GroundPrefix()); node != nil && len(node.Values) == 0 {
		nodes := 0
		node.DepthFirst(func(*ast.TreeNode) bool { nodes++; return false })
		c.copies *= nodes
		if c.copies > maxCopies {
			c.refuse("references that range over too many rules")
		}
	}
}

func (c *checker) checkExpr(expr *ast.Expr) {
	if expr.IsEquality() {
		c.checkUnification(expr.Operand(0), expr.Operand(1), expr.Negated)
	}
	if term, isTerm := expr.Terms.(*ast.Term); isTerm && ast.ContainsComprehensions(term) {
		// The planner takes it for true without running it, which hides its errors.
		c.refuse("a comprehension whose value is not used")
	}
	c.checkOutput(expr)
}

// checkUnification looks at two literals. The planner matches their parts, and plans nothing if their shapes differ.
func (c *checker) checkUnification(a, b *ast.Term, negated bool) {
	switch left := a.Value.(type) {
	case *ast.Array:
		right, isArray := b.Value.(*ast.Array)
		if isArray && negated && left.Len() != right.Len() {
			c.refuse("literals of different shapes")
		}
		for i := 0; isArray && i < min(left.Len(), right.Len()); i++ {
			c.checkUnification(left.Elem(i), right.Elem(i), negated)
		}
	case ast.Object:
		right, isObject := b.Value.(ast.Object)
		if !isObject {
			return
		}
		left.Foreach(func(key, value *ast.Term) {
			if other := right.Get(key); other != nil {
				c.checkUnification(value, other, negated)
			}
		})
		if !slices.EqualFunc(left.Keys(), right.Keys(), (*ast.Term).Equal) {
			c.refuse("literals of different shapes")
		}
		if left.Len() > 1 && slices.ContainsFunc(left.Keys(), func(key *ast.Term) bool { return !key.IsGround() }) {
			c.refuse(repeatedPatternKey)
		}
	}
}

// checkWith lets `with` replace input, base data, or the whole of a rule.
func (c *checker) checkWith(with *ast.With) {
	target, _ := with.Target.Value.(ast.Ref)
	if target.HasPrefix(ast.InputRootRef) {
		return
	}
	if !target.HasPrefix(ast.DefaultRootRef) {
		c.refuse("`with` on a function")
		return
	}
	if c.modules.RuleTree.Find(target) != nil {
		c.replacedRules++
		if c.replacedRules > maxReplacedRules {
			c.refuse("`with` on too many rules")
		}
	}
	for _, rule := range c.modules.GetRulesDynamicWithOpts(target, ast.RulesOptions{}) {
		if len(rule.Head.Args) > 0 {
			c.refuse("`with` on a function")
		} else if !rule.Ref().Equal(target) {
			c.refuse("`with` on a package or on a part of a rule")
		}
	}
}
