package regoplan

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// shortcuts answer the usual calls of built-ins that are frequent and slow, and pass the others to OPA's own.
var shortcuts = map[string]topdown.BuiltinFunc{ast.Replace.Name: replace, ast.ObjectFilter.Name: filterObject}

// replace spares the usual call the kilobytes of tables that OPA's own builds each time. Policies parse quantities with it.
func replace(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	text, isText := operands[0].Value.(ast.String)
	old, _ := operands[1].Value.(ast.String)
	replacement, isReplacement := operands[2].Value.(ast.String)
	// OPA's can be cancelled, which matters only if the text grows.
	if isText && isReplacement && old != "" && len(replacement) <= len(old) {
		return yield(ast.StringTerm(strings.ReplaceAll(string(text), string(old), string(replacement))))
	}
	return topdown.GetBuiltin(ast.Replace.Name)(call, operands, yield)
}

// filterObject looks names up in the object. OPA's own first makes both a set and an object of them.
func filterObject(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	object, isObject := operands[0].Value.(ast.Object)
	names, isList := operands[1].Value.(interface {
		Until(func(*ast.Term) bool) bool
	})
	if !isObject || !isList || names.Until(isNotString) {
		return topdown.GetBuiltin(ast.ObjectFilter.Name)(call, operands, yield)
	}
	kept := ast.NewObject()
	names.Until(func(name *ast.Term) bool {
		if value := object.Get(name); value != nil {
			kept.Insert(name, value)
		}
		return false
	})
	return yield(ast.NewTerm(kept))
}

func isNotString(term *ast.Term) bool {
	_, isString := term.Value.(ast.String)
	return !isString
}
