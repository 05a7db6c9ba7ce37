package regoplan

import (
	"math"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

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
