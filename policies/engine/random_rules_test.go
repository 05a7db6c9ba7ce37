package engine_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// function is one that the program has defined.
type function struct {
	name       string
	parameters []*shape
	result     *shape
}

// module returns count rules or functions. Each may use those before it.
func (g *generator) module(pkg string, count int) (written string) {
	for i := range count {
		if g.chance(30) {
			written += g.function(pkg, fmt.Sprint("f", i))
		} else {
			written += g.rule(pkg, fmt.Sprint("r", i))
		}
	}
	return written
}

// decision is a rule that a query reads. It is defined whatever its body finds, as deny is.
func (g *generator) decision(name string) string {
	return g.several(1, 2, "", func() string {
		return g.scoped(func() string {
			if g.chance(30) {
				return fmt.Sprintf("%s contains %s\n", name, g.comprehension(arrayOf(anything), 2))
			}
			body := g.body(2)
			shown := []string{g.term(anything, 1)}
			for _, variable := range g.variables {
				shown = append(shown, variable.name)
			}
			return fmt.Sprintf("%s contains [%s] if { %s }\n", name, strings.Join(shown, ", "), body)
		})
	})
}

// rule returns the definitions of a value, a set or an object, whose head has up to two keys of any type.
func (g *generator) rule(pkg, name string) (written string) {
	keys := make([]*shape, pick(g, 0, 0, 0, 1, 1, 2))
	for i := range keys {
		keys[i] = pick(g, text, text, number, g.shape(1))
	}
	value, isSet, constantKeys := g.shape(2), g.chance(40), g.chance(35) || len(keys) == 0
	if constantKeys && !g.isDaring {
		keys = slices.Repeat([]*shape{text}, len(keys))
	}
	if constantKeys && !isSet {
		written = g.singleValue(name+g.headKeys(keys, true), value)
	} else {
		written = g.several(1, 2, "", func() string {
			return g.scoped(func() string { return g.partial(name, keys, constantKeys, value, isSet) })
		})
	}
	if isSet {
		value = setOf(value)
	}
	for _, key := range slices.Backward(keys) {
		value = objectOf(key, value)
	}
	g.rules = append(g.rules, source{"data." + pkg + "." + name, value})
	return written
}

func (g *generator) headKeys(keys []*shape, areConstant bool) (written string) {
	for i, key := range keys {
		switch {
		case areConstant:
			written += "[" + g.constant(key) + "]"
		case i == 0 && !g.isDaring:
			written += "[" + cmp.Or(g.reference(key, 1, false), "input.object.other") + "]"
		default:
			written += "[" + g.term(key, 1) + "]"
		}
	}
	return written
}

func (g *generator) partial(name string, keys []*shape, constantKeys bool, value *shape, isSet bool) string {
	body, operator := g.iteration(1), ":="
	if g.chance(50) {
		body += "; " + g.expression(1)
	}
	if isSet {
		operator = "contains"
	}
	return fmt.Sprintf("%s%s %s %s if { %s }\n", name, g.headKeys(keys, constantKeys), operator, g.term(value, 1), body)
}

func (g *generator) singleValue(head string, value *shape) (written string) {
	if g.chance(35) {
		written = fmt.Sprintf("default %s := %s\n", head, g.constant(value))
	}
	result := g.results(value)
	return written + g.several(1, pick(g, 1, 2), "", func() string { return head + g.branches(result) })
}

// results gives the definitions of a rule their values. If all have the same constant, OPA stops at the first solution.
func (g *generator) results(of *shape) func() string {
	if g.chance(30) {
		constant := g.constant(of)
		return func() string { return constant }
	}
	return func() string { return g.term(of, 1) }
}

// branches returns what follows a head: a value and a body, and perhaps more of them after `else`.
func (g *generator) branches(result func() string) string {
	return g.several(1, pick(g, 1, 1, 3), " else", func() string {
		return g.scoped(func() string {
			body := "true"
			if g.chance(75) {
				body = g.body(1)
			}
			return fmt.Sprintf(" := %s if { %s }", result(), body)
		})
	}) + "\n"
}

func (g *generator) function(pkg, name string) (written string) {
	f := function{name: "data." + pkg + "." + name, result: g.shape(1)}
	for range pick(g, 1, 1, 2) {
		f.parameters = append(f.parameters, g.shape(1))
	}
	if g.chance(25) {
		blanks := strings.Repeat(", _", len(f.parameters))[len(", "):]
		written = fmt.Sprintf("default %s(%s) := %s\n", name, blanks, g.constant(f.result))
	}
	result := g.results(f.result)
	written += g.several(1, pick(g, 1, 2), "", func() string {
		return g.scoped(func() string { return name + "(" + g.parameters(f.parameters) + ")" + g.branches(result) })
	})
	g.functions = append(g.functions, f)
	return written
}

func (g *generator) parameters(shapes []*shape) string {
	written := make([]string, len(shapes))
	for i, of := range shapes {
		switch {
		case g.chance(12):
			written[i] = g.constant(of)
		case of.kind == arrayKind && g.chance(30):
			written[i] = "[" + g.declare(of.item) + ", " + g.declare(of.item) + "]"
		default:
			written[i] = g.declare(of)
		}
	}
	return strings.Join(written, ", ")
}
