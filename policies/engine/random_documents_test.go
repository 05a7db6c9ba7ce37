package engine_test

import (
	"fmt"
	"strings"
)

// source is something that a reference can start from.
type source struct {
	name  string
	shape *shape
}

var (
	objectFields = []source{
		{"n", number}, {"m", number}, {"s", text}, {"t", text}, {"flag", boolean}, {"other", anything},
		{"numbers", arrayOf(number)}, {"texts", arrayOf(text)}, {"sizes", objectOf(text, number)},
		{"rows", arrayOf(objectOf(text, number))}, {"lists", objectOf(text, arrayOf(text))},
	}
	factFields = []source{{"n", number}, {"texts", arrayOf(text)}}
	baseFields = []source{{"numbers", arrayOf(number)}, {"names", objectOf(text, text)}}
)

func documents() (all []source) {
	add := func(root string, fields []source) {
		for _, field := range fields {
			all = append(all, source{root + "." + field.name, field.shape})
		}
	}
	add("input.object", objectFields)
	add("input.facts", factFields)
	add("data.base", baseFields)
	return all
}

func (g *generator) input() string {
	return fmt.Sprintf(`{"object": %s, "facts": %s}`, g.fields(objectFields), g.fields(factFields))
}

// data sometimes has a document beside the rules of a package.
func (g *generator) data() string {
	if g.chance(20) {
		return fmt.Sprintf(`{"base": %s, "lib": {%q: 1}}`, g.fields(baseFields), pick(g, "a", "z"))
	}
	return fmt.Sprintf(`{"base": %s}`, g.fields(baseFields))
}

// fields leaves some out, and gives some a value of the wrong type.
func (g *generator) fields(fields []source) string {
	var entries []string
	for _, field := range fields {
		if g.chance(3) {
			field.shape = anything
		}
		if g.chance(95) {
			entries = append(entries, fmt.Sprintf("%q: %s", field.name, g.json(field.shape)))
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func (g *generator) json(of *shape) string {
	switch of.kind {
	case arrayKind:
		return "[" + g.several(0, 4, ", ", func() string { return g.json(of.item) }) + "]"
	case objectKind:
		var entries []string
		for _, key := range texts {
			if g.chance(65) {
				entries = append(entries, key+": "+g.json(of.item))
			}
		}
		return "{" + strings.Join(entries, ", ") + "}"
	default:
		return g.scalar(of)
	}
}

var texts = []string{`"a"`, `"b"`, `"1"`}

func (g *generator) scalar(of *shape) string {
	switch of.kind {
	case numberKind:
		if g.chance(g.respells) {
			return pick(g, "0.0", "1.0", "1.0", "2.0", "1e0", "1.50")
		}
		return pick(g, "0", "0", "1", "1", "1", "2", "2", "1.5")
	case textKind:
		return pick(g, texts...)
	case booleanKind:
		return pick(g, "true", "false")
	default:
		if g.chance(10) {
			return "null"
		}
		return g.scalar(pick(g, number, text, boolean))
	}
}
