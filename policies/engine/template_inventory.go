package engine

import (
	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/policies/contract"
)

// NarrowInventory returns the objects of list that keep accepts. They share its conversion to Rego, which serves many requests.
func NarrowInventory(list *contract.Objects, keep func(object map[string]any) bool) *contract.Objects {
	var c converter
	converted := c.objects(list).Get(ast.InternedTerm("items")).Value.(*ast.Array)
	narrowed := &contract.Objects{}
	var terms []*ast.Term
	for i, object := range list.Items {
		if keep(object) {
			narrowed.Items, terms = append(narrowed.Items, object), append(terms, converted.Elem(i))
		}
	}
	contract.Converted(narrowed, func(*contract.Objects) conversion {
		return conversion{ast.ObjectTerm(item("items", ast.ArrayTerm(terms...))), c.err}
	})
	return narrowed
}
