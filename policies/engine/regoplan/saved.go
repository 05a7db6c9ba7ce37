package regoplan

import (
	"encoding/gob"
	"errors"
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

// nodes has a value of each type that a plan holds in an interface.
var nodes = []any{
	ir.Local(0), ir.StringIndex(0), ir.Bool(false),
	&ir.ArrayAppendStmt{}, &ir.AssignIntStmt{}, &ir.AssignVarOnceStmt{}, &ir.AssignVarStmt{}, &ir.BlockStmt{},
	&ir.BreakStmt{}, &ir.CallDynamicStmt{}, &ir.CallStmt{}, &ir.DotStmt{}, &ir.EqualStmt{}, &ir.IsArrayStmt{},
	&ir.IsDefinedStmt{}, &ir.IsObjectStmt{}, &ir.IsSetStmt{}, &ir.IsUndefinedStmt{}, &ir.LenStmt{}, &ir.MakeArrayStmt{},
	&ir.MakeNullStmt{}, &ir.MakeNumberIntStmt{}, &ir.MakeNumberRefStmt{}, &ir.MakeObjectStmt{}, &ir.MakeSetStmt{},
	&ir.NopStmt{}, &ir.NotEqualStmt{}, &ir.NotStmt{}, &ir.ObjectInsertOnceStmt{}, &ir.ObjectInsertStmt{},
	&ir.ObjectMergeStmt{}, &ir.ResetLocalStmt{}, &ir.ResultSetAddStmt{}, &ir.ReturnLocalStmt{}, &ir.ScanStmt{},
	&ir.SetAddStmt{}, &ir.WithStmt{},
}

func init() {
	for _, node := range nodes {
		// The name is written with each value, so it is kept short.
		gob.RegisterName(reflect.TypeOf(node).String(), node)
	}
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
			forgetPositions(source.Blocks)
		}
		forgetPositions(plan.Main.Blocks)
		if _, err := check.link(policy, plan.Variables); err != nil {
			return err
		}
		plans[i] = plan
	}
	// gob numbers a type when the process first writes it, which must not depend on the Rego that was saved before.
	return errors.Join(gob.NewEncoder(io.Discard).Encode(nodes), gob.NewEncoder(w).Encode(plans))
}

func forgetPositions(blocks []*ir.Block) {
	walk(blocks, func(_ *ir.Block, statement ir.Stmt) { *statement.GetLocation() = ir.Location{} })
}

// Load returns the queries that Save has written, in their order. It trusts r as it would source code.
func Load(r io.Reader, options Options) ([]*Query, error) {
	var plans []savedPlan
	if err := gob.NewDecoder(r).Decode(&plans); err != nil {
		return nil, fmt.Errorf("reading saved plans: %w", err)
	}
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
