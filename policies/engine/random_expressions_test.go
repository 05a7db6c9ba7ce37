package engine_test

import (
	"cmp"
	"fmt"
)

// body leaves the variables that it declares in scope.
func (g *generator) body(depth int) string {
	return g.several(1, 3, "; ", func() string { return g.expression(depth) })
}

func (g *generator) expression(depth int) string {
	roll := g.random.IntN(100)
	switch {
	case roll < 25:
		return g.iteration(depth)
	case roll < 45:
		return g.assignment(depth) + g.with(15)
	case roll < 55:
		return g.unification(depth)
	case roll < 67:
		return g.negation(depth) + g.with(10)
	case roll < 74 && depth > 0:
		return g.every(depth-1) + g.with(5)
	case roll < 84 && depth > 0 && g.nestsBodies:
		return g.nested(depth-1) + pick(g, " and ", " or ") + g.nested(depth-1) + g.with(5)
	default:
		return g.condition(depth, true) + g.with(10)
	}
}

// domain is a collection for `some` or `every`.
func (g *generator) domain(depth int) source {
	if g.chance(70) {
		return g.collection()
	}
	of := g.collectionShape(g.shape(1))
	return source{g.term(of, depth), of}
}

func (g *generator) iteration(depth int) string {
	switch g.random.IntN(12) {
	case 0, 1, 2:
		over := g.domain(depth)
		return fmt.Sprintf("some %s in %s", g.declare(over.shape.item), over.name)
	case 3, 4, 5:
		over := g.domain(depth)
		return fmt.Sprintf("some %s, %s in %s", g.declare(over.shape.key), g.declare(over.shape.item), over.name)
	case 6, 7:
		over := g.collection()
		return fmt.Sprintf("%s := %s[%s]", g.declare(over.shape.item), over.name, g.declare(over.shape.key))
	case 8, 9:
		over := g.collection()
		return fmt.Sprintf("%s[%s]", over.name, g.pattern(over.shape.key, 0))
	case 10:
		over := g.collection()
		return fmt.Sprintf("%s = %s[_]", g.pattern(over.shape.item, 0), over.name)
	default:
		over := g.term(g.collectionShape(anything), 0)
		return fmt.Sprintf("walk(%s, [%s, %s])", over, g.declare(arrayOf(anything)), g.declare(anything))
	}
}

func (g *generator) assignment(depth int) string {
	of := g.shape(2)
	value := g.term(of, depth)
	return g.declare(of) + " := " + value
}

func (g *generator) unification(depth int) string {
	if len(g.functions) > 0 && g.isDaring && g.chance(30) {
		callee := pick(g, g.functions...)
		return fmt.Sprintf("%s(%s, %s)", callee.name, g.arguments(callee.parameters, 0), g.pattern(callee.result, 0))
	}
	first, second := g.shape(1), g.shape(1)
	a, b := g.term(first, depth), g.term(second, depth)
	switch g.random.IntN(4) {
	case 0:
		return fmt.Sprintf("%s = %s", a, g.pattern(first, depth))
	case 1:
		return fmt.Sprintf("%s = %s", g.pattern(first, depth), a)
	case 2:
		return fmt.Sprintf("[%s, %s] = [%s, %s]", g.declare(first), b, a, g.declare(second))
	default:
		return fmt.Sprintf(`{"a": %s, "b": %s} := {"a": %s, "b": %s}`, g.declare(first), g.declare(second), a, b)
	}
}

// pattern returns a term that may hold new variables.
func (g *generator) pattern(of *shape, depth int) string {
	part := func() string { return g.pattern(of.item, 0) }
	switch {
	case of.kind == arrayKind && g.chance(50):
		return "[" + g.several(1, 2, ", ", part) + "]"
	case of.kind == objectKind && g.chance(50):
		return "{" + g.key(of.key, 1) + ": " + part() + "}"
	case g.chance(30):
		return g.term(of, depth)
	default:
		return g.declare(of)
	}
}

func (g *generator) condition(depth int, iterates bool) string {
	of := g.shape(1)
	// A comparison of two literals seldom passes the type check.
	left := cmp.Or(g.reference(of, depth, iterates), g.term(of, depth))
	switch g.random.IntN(10) {
	case 0, 1:
		return left
	case 2:
		return g.term(pick(g, boolean, anything), depth)
	case 3:
		return cmp.Or(g.call(anything, depth), left)
	case 4:
		return left + " in " + g.term(g.collectionShape(of), depth)
	default:
		return left + pick(g, " == ", " == ", " = ", " != ", " != ", " <= ", " > ") + g.term(of, depth)
	}
}

func (g *generator) negation(depth int) string {
	if g.nestsBodies && depth > 0 && g.chance(60) {
		return "not " + g.nested(depth-1)
	}
	return "not " + g.condition(depth, false)
}

func (g *generator) nested(depth int) string {
	return g.scoped(func() string { return "{ " + g.body(depth) + " }" })
}

func (g *generator) every(depth int) string {
	over := g.domain(depth)
	return g.scoped(func() string {
		// OPA refuses a variable of `every` that the body does not use.
		variables := g.declare(over.shape.item)
		used := g.use(variables, over.shape.item)
		if g.chance(30) {
			key := g.declare(over.shape.key)
			variables, used = key+", "+variables, used+"; "+g.use(key, over.shape.key)
		}
		return fmt.Sprintf("every %s in %s { %s; %s }", variables, over.name, g.expression(depth), used)
	})
}

func (g *generator) use(variable string, of *shape) string {
	return variable + pick(g, " != ", " <= ", " >= ") + g.term(of, 0)
}

// with returns a modifier by a chance in a hundred, and otherwise "".
func (g *generator) with(percent int) string {
	if !g.chance(percent) {
		return ""
	}
	target := pick(g, documents()...)
	roll := g.random.IntN(100)
	switch {
	case roll < 25 && len(g.rules) > 0 && g.isDaring:
		target = pick(g, g.rules...)
	case roll >= 95:
		target = source{pick(g, "input", "input.object", "data.base", "data.lib.b"), objectOf(text, anything)}
	}
	// The variables in scope may be those that the expression itself declares.
	variables := g.variables
	g.variables = variables[:max(len(variables)-1, 0):max(len(variables)-1, 0)]
	value := g.term(target.shape, 0)
	g.variables = variables
	return " with " + target.name + " as " + value + g.with(20)
}
