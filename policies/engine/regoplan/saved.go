package regoplan

import (
	"fmt"
	"io"
	"reflect"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
)

// savedPlan is what Save writes of one query.
type savedPlan struct {
	Variables []ast.Var
	Strings   []*ir.StringConst
	Funcs     []*ir.Func
	Main      *ir.Plan
}

// Save writes the plans of queries for Load, which is spared parsing, compiling and planning.
// It leaves out positions, so the errors of a loaded query have none.
func (c *Compiler) Save(w io.Writer, bodies ...ast.Body) error {
	plans := make([]savedPlan, len(bodies))
	check := newLinker(c.options)
	for i, body := range bodies {
		policy, err := c.plan(body)
		if err != nil {
			return err
		}
		plan := savedPlan{variablesOf(body), policy.Static.Strings, policy.Funcs.Funcs, policy.Plans.Plans[0]}
		for _, source := range plan.Funcs {
			if check.shared[source.Name] != nil {
				// An earlier plan has it.
				source.Blocks = nil
			}
		}
		if _, err := check.link(policy, plan.Variables); err != nil {
			return err
		}
		plans[i] = plan
	}
	e := encoder{strings: map[string]int{}}
	e.value(reflect.ValueOf(plans))
	_, err := w.Write(e.data)
	return err
}

// Load returns the queries that Save has written, in their order. It trusts r as it would source code.
func Load(r io.Reader, options Options) ([]*Query, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("reading saved plans: %w", err)
	}
	var plans []savedPlan
	(&decoder{data: data}).value(reflect.ValueOf(&plans).Elem())
	l := newLinker(options)
	var queries []*Query
	for _, plan := range plans {
		query, err := l.link(&ir.Policy{
			Static: &ir.Static{Strings: plan.Strings}, Funcs: &ir.Funcs{Funcs: plan.Funcs},
			Plans: &ir.Plans{Plans: []*ir.Plan{plan.Main}},
		}, plan.Variables)
		if err != nil {
			return nil, err
		}
		queries = append(queries, query)
	}
	return queries, nil
}
