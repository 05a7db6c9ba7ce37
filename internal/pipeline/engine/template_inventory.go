package engine

import (
	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/pipeline/facts"
)

// NarrowInventory returns the objects of list that keep accepts. They share its conversion to Rego, which serves many requests.
func NarrowInventory(list *facts.Objects, keep func(object map[string]any) bool) *facts.Objects {
	var c converter
	converted := c.objects(list).Get(ast.InternedTerm("items")).Value.(*ast.Array)
	narrowed := &facts.Objects{}
	var terms []*ast.Term
	for i, object := range list.Items {
		if keep(object) {
			narrowed.Items, terms = append(narrowed.Items, object), append(terms, converted.Elem(i))
		}
	}
	facts.Converted(narrowed, func(*facts.Objects) conversion {
		return conversion{ast.ObjectTerm(item("items", ast.ArrayTerm(terms...))), c.err}
	})
	return narrowed
}
