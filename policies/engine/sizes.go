package engine

import (
	"github.com/open-policy-agent/opa/v1/ast"
)

// What OPA's values take, with room for the growth of their containers.
const (
	// itemBytes is an item of an array, with a small value of its own.
	itemBytes = 64
	// entryBytes is a member of a set or of an object.
	entryBytes = 160
	// cachedCallBytes is the entry for a function's result in OPA's own cache, which tests use.
	cachedCallBytes = 512
	// overBudget stands for any size beyond the budget, so that no sum or product overflows.
	overBudget = memoryBudget + 1
)

func times(a, b int) int {
	return int(min(int64(min(a, overBudget))*int64(min(b, overBudget)), overBudget))
}

// shallowSize is what a copy of a value takes that shares its parts.
func shallowSize(term *ast.Term) int {
	switch value := term.Value.(type) {
	case ast.String:
		return itemBytes + len(value)
	case ast.Number:
		return itemBytes + len(value)
	case *ast.Array:
		// The items exist already, and take a pointer and a hash each.
		return itemBytes + times(value.Len(), 16)
	case ast.Set:
		return itemBytes + times(value.Len(), entryBytes)
	case ast.Object:
		return itemBytes + times(value.Len(), entryBytes)
	}
	return itemBytes
}

// deepSize is what a value takes once no part of it is shared. It stops counting beyond the budget.
func deepSize(term *ast.Term) (size int) {
	var add func(*ast.Term) (stop bool)
	add = func(term *ast.Term) bool {
		if size += shallowSize(term); size > memoryBudget {
			return true
		}
		return eachPart(term, add)
	}
	add(term)
	return min(size, overBudget)
}

// eachPart calls visit for the items, members, keys and values of term, until one call says to stop.
func eachPart(term *ast.Term, visit func(*ast.Term) (stop bool)) (stopped bool) {
	switch value := term.Value.(type) {
	case *ast.Array:
		return value.Until(visit)
	case ast.Set:
		return value.Until(visit)
	case ast.Object:
		return value.Until(func(key, item *ast.Term) bool { return visit(key) || visit(item) })
	}
	return false
}

// literalSize is what one evaluation of the literals in node takes. A constant is built only once.
func literalSize(node any) (size int) {
	ast.WalkTerms(node, func(term *ast.Term) bool {
		if term.IsGround() {
			return true
		}
		switch term.Value.(type) {
		case *ast.Array, ast.Set, ast.Object:
			size += itemBytes + shallowSize(term)
		}
		return false
	})
	return size
}
