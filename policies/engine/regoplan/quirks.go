package regoplan

import (
	"math"
	"slices"
	"strings"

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

// quirkReader finds the quirks of values. It seldom allocates, since it sees most arguments of most calls.
type quirkReader struct {
	// left is how many more parts it may read.
	left      int
	found     quirks
	readEntry func(key, value *ast.Term) (isLarge bool)
	// known spares reading a collection twice. A value that shares its parts may have very many paths to them.
	known map[*ast.Term]quirks
}

func newQuirkReader() *quirkReader {
	r := &quirkReader{known: map[*ast.Term]quirks{}}
	r.readEntry = func(key, value *ast.Term) bool { return r.read(key) || r.read(value) }
	return r
}

func (r *quirkReader) readUpTo(term *ast.Term, parts int) (_ quirks, isLarge bool) {
	r.left, r.found = parts, 0
	isLarge = r.read(term)
	return r.found, isLarge
}

func (r *quirkReader) readAll(term *ast.Term) quirks {
	found, _ := r.readUpTo(term, math.MaxInt)
	return found
}

func (r *quirkReader) read(term *ast.Term) (isLarge bool) {
	if ast.IsScalar(term.Value) {
		r.found |= ownQuirks(term)
		return false
	}
	if r.left > smallValue {
		if found, isKnown := r.known[term]; isKnown {
			r.found |= found
			return false
		}
	}
	left, elsewhere := r.left, r.found
	r.found = ownQuirks(term)
	isLarge = r.readParts(term.Value)
	if !isLarge && left-r.left > smallValue {
		r.known[term] = r.found
	}
	r.found |= elsewhere
	return isLarge
}

func (r *quirkReader) readParts(value ast.Value) (isLarge bool) {
	switch collection := value.(type) {
	case *ast.Array:
		return r.lacks(collection.Len()) || collection.Until(r.read)
	case ast.Object:
		return r.lacks(collection.Len()) || collection.Until(r.readEntry)
	case ast.Set:
		return r.lacks(collection.Len()) || slices.ContainsFunc(collection.Slice(), r.read)
	}
	return false
}

func (r *quirkReader) lacks(parts int) bool {
	r.left -= parts
	return r.left < 0
}

// ownQuirks leaves out those of a collection's parts.
func ownQuirks(term *ast.Term) quirks {
	if term.Location == unsorted {
		return outOfOrder
	}
	number, isNumber := term.Value.(ast.Number)
	if isNumber && !isPlainNumber(string(number)) {
		return respelt
	}
	return 0
}

// isPlainNumber holds for one spelling of each number.
func isPlainNumber(text string) bool {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !isDigits(whole) || (whole[0] == '0' && len(whole) > 1) || text == "-0" {
		return false
	}
	return !hasPoint || (isDigits(fraction) && !strings.HasSuffix(fraction, "0"))
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
