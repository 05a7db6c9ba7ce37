package engine_test

import (
	"fmt"
	"slices"
	"strings"
)

// term returns a value of a shape. It binds no variable.
func (g *generator) term(of *shape, depth int) string {
	if of == anything && g.chance(60) {
		of = g.shape(1)
	}
	var written string
	roll := g.random.IntN(100)
	switch {
	case roll < 50:
		written = g.reference(of, depth, false)
	case depth <= 0:
	case roll < 63:
		written = g.call(of, depth-1)
	case roll < 75:
		written = g.builtin(of, depth-1)
	case roll < 85 && of.isCollection():
		written = g.comprehension(of, depth-1)
	}
	if written != "" {
		return written
	}
	return g.literal(of, func(part *shape) string { return g.term(part, depth-1) })
}

func (g *generator) constant(of *shape) string { return g.literal(of, g.constant) }

func (g *generator) literal(of *shape, part func(*shape) string) string {
	item := func() string { return part(of.item) }
	switch of.kind {
	case arrayKind:
		return "[" + g.several(1, 3, ", ", item) + "]"
	case setKind:
		return "{" + g.several(1, 3, ", ", item) + "}"
	case objectKind:
		return "{" + g.several(1, 2, ", ", func() string { return part(of.key) + ": " + item() }) + "}"
	default:
		return g.scalar(of)
	}
}

func (g *generator) comprehension(of *shape, depth int) string {
	return g.scoped(func() string {
		body := g.selection() + g.iteration(depth)
		if g.chance(40) {
			body += "; " + g.expression(depth)
		}
		// The brackets keep the bar from being read as a union.
		item := "(" + g.term(of.item, depth) + ")"
		switch of.kind {
		case arrayKind:
			return fmt.Sprintf("[%s | %s]", item, body)
		case setKind:
			return fmt.Sprintf("{%s | %s}", item, body)
		default:
			return fmt.Sprintf("{%s: %s | %s}", g.term(of.key, 0), item, body)
		}
	})
}

// selection sometimes starts a comprehension in the way that OPA indexes: by comparing with an outer variable.
func (g *generator) selection() string {
	outer := g.pathFrom(g.variables, number, 0, false)
	if outer == "" || g.chance(60) {
		return ""
	}
	row := g.declare(objectOf(text, number))
	return fmt.Sprintf("%s := input.object.rows[_]; %s.a == %s; ", row, row, outer)
}

// call returns "" if no function has a result that fits.
func (g *generator) call(of *shape, depth int) string {
	fitting := slices.DeleteFunc(slices.Clone(g.functions), func(f function) bool { return !f.result.fits(of) })
	if len(fitting) == 0 {
		return ""
	}
	callee := pick(g, fitting...)
	return callee.name + "(" + g.arguments(callee.parameters, depth) + ")"
}

func (g *generator) arguments(shapes []*shape, depth int) string {
	written := make([]string, len(shapes))
	for i, of := range shapes {
		written[i] = g.term(of, depth)
	}
	return strings.Join(written, ", ")
}

// form is how a built-in is written, with the shapes of its operands.
type form struct {
	format   string
	operands []*shape
}

func formOf(format string, operands ...*shape) form { return form{format, operands} }

func (g *generator) builtin(of *shape, depth int) string {
	chosen := pick(g, g.forms(of)...)
	operands := make([]any, len(chosen.operands))
	for i, operand := range chosen.operands {
		operands[i] = g.term(operand, depth)
	}
	return fmt.Sprintf(chosen.format, operands...)
}

func (g *generator) forms(of *shape) []form {
	forms := []form{formOf("object.get(%s, %s, %s)", objectOf(text, of), text, of)}
	item := g.scalarShape()
	switch of.kind {
	case numberKind:
		return append(forms,
			formOf("count(%s)", g.collectionShape(anything)), formOf("count(%s)", setOf(item)),
			formOf("sum(%s)", arrayOf(number)),
			formOf("(%s + %s)", number, number), formOf("(%s * %s)", number, number), formOf("(%s / %s)", number, number),
			formOf("to_number(%s)", text), formOf("max(%s)", setOf(number)))
	case textKind:
		return append(forms,
			formOf(`sprintf("%%v", [%s])`, anything), formOf(`sprintf("%%v", [%s])`, number),
			formOf("json.marshal(%s)", anything),
			formOf(`concat("", %s)`, arrayOf(text)), formOf(`replace(%s, "a", %s)`, text, text), formOf(`$"{ %s }"`, item))
	case booleanKind:
		return append(forms,
			formOf("(%s == %s)", item, item), formOf("(%s < %s)", item, item), formOf("is_number(%s)", anything),
			formOf("(%s in %s)", item, g.collectionShape(item)))
	case arrayKind:
		return append(forms, formOf("array.concat(%s, %s)", of, of), formOf("sort(%s)", setOf(of.item)))
	case setKind:
		return append(forms,
			formOf("(%s | %s)", of, of), formOf("(%s & %s)", of, of), formOf("(%s - %s)", of, of),
			formOf("object.keys(%s)", objectOf(of.item, anything)))
	case objectKind:
		return append(forms, formOf("object.union(%s, %s)", of, of), formOf("object.filter(%s, %s)", of, arrayOf(of.key)))
	default:
		return forms
	}
}
