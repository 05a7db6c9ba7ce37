package engine_test

import (
	"cmp"
	"slices"
)

// reference returns a path to a value that fits, or "" if it finds none. With iterates, a step may be `_`.
func (g *generator) reference(wanted *shape, depth int, iterates bool) string {
	// The nearest come first, since variables and rules are what the evaluators treat differently.
	for _, sources := range [][]source{g.variables, g.rules} {
		if g.chance(65) {
			if path := g.pathFrom(sources, wanted, depth, iterates); path != "" {
				return path
			}
		}
	}
	return g.pathFrom(g.documents, wanted, depth, iterates)
}

func (g *generator) pathFrom(sources []source, wanted *shape, depth int, iterates bool) string {
	sources = slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return !holds(s.shape, wanted) })
	if len(sources) == 0 {
		return ""
	}
	start := pick(g, sources...)
	path, at := start.name, start.shape
	for at.isCollection() && holds(at.item, wanted) && (!at.fits(wanted) || g.chance(40)) {
		if iterates && g.chance(60) {
			path += "[_]"
		} else {
			path += "[" + g.key(at.key, depth) + "]"
		}
		at = at.item
	}
	return path
}

// holds reports whether a value fits, or has a part that does.
func holds(s, wanted *shape) bool {
	return s.fits(wanted) || (s.isCollection() && holds(s.item, wanted))
}

// key is seldom a constant, since the type check refuses one that a literal lacks.
func (g *generator) key(of *shape, depth int) string {
	switch {
	case depth < 0 && of == number:
		return "0"
	case depth < 0 || g.chance(15):
		return g.constant(of)
	case g.chance(25):
		return g.term(of, depth-1)
	}
	return cmp.Or(g.reference(of, -1, false), g.constant(of))
}

// collection returns a variable, a rule or a document to iterate over, or a part of one.
func (g *generator) collection() source {
	sources := g.documents
	for _, nearer := range [][]source{g.rules, g.variables} {
		if slices.ContainsFunc(nearer, isCollection) && g.chance(55) {
			sources = nearer
		}
	}
	for {
		found := pick(g, sources...)
		if !isCollection(found) {
			continue
		}
		if found.shape.item.isCollection() && g.chance(40) {
			return source{found.name + "[" + pick(g, "_", g.key(found.shape.key, 1)) + "]", found.shape.item}
		}
		return found
	}
}

func isCollection(s source) bool { return s.shape.isCollection() }
