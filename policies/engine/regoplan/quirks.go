package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// 1 equals 1.0, but sprintf, an array's index and many built-ins tell them apart. Topdown takes one value for an equal
// one in its cache of calls, when it gives a rule's body the key that was asked for, and when two definitions agree.
// Which of them it keeps depends on the order of its work. So a plan gives up if such a number comes to those places.

// quirks are what sets a value apart from others that equal it.
type quirks uint8

const (
	// respelt is a number such as 1.0, 1.50 or 1e3, which has a plainer spelling.
	respelt quirks = 1 << iota
	// outOfOrder is a literal that is marked as unsorted.
	outOfOrder
)

// smallValue is how many parts of a value are worth reading each time.
const smallValue = 24

func (m *machine) failRespelt(at *ast.Location) flow {
	return m.fail(topdown.InternalErr, at, "a value may stand for an equal one that is written differently")
}

// withPlain makes a step fail if a key has a respelt number in it.
func withPlain(next step, at *ast.Location, key operand) step {
	if key.constant != nil && ast.IsScalar(key.constant.Value) && ownQuirks(key.constant) == 0 {
		return next
	}
	return func(m *machine, locals frame) flow {
		if m.quirksOf(key.in(locals))&respelt != 0 {
			return m.failRespelt(at)
		}
		return next(m, locals)
	}
}

// areAlike takes two equal values.
func (m *machine) areAlike(a, b *ast.Term) bool { return a == b || m.quirksOf(a)|m.quirksOf(b) == 0 }

// quirksOf does not read a large value until another comes that has its hash, and so may equal it.
func (m *machine) quirksOf(term *ast.Term) quirks {
	switch term.Value.(type) {
	case ast.String, ast.Boolean, ast.Null:
		return 0
	case ast.Number:
		return ownQuirks(term)
	}
	recent := &m.recentPlain[uint(term.Hash())%uint(len(m.recentPlain))]
	if *recent == term {
		return 0
	}
	found, isLarge := m.reader.readUpTo(term, smallValue)
	if isLarge {
		found = 0
		if first := m.cache.firstLike(term); first != term {
			found = m.reader.readAll(first) | m.reader.readAll(term)
		}
	}
	if found == 0 {
		*recent = term
	}
	return found
}
