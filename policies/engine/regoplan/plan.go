package regoplan

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/rego"
)

const targetName = "regoplan"

// OPA reads its table of targets without a lock, so this must be done before any goroutine runs.
func init() { rego.RegisterPlugin(targetName, target{}) }

// target gets a plan from OPA, whose planner is internal. It hands the plan back as an error, which ends the work.
type target struct{}

func (target) IsTarget(name string) bool { return name == targetName }

func (target) PrepareForEval(_ context.Context, p *ir.Policy, _ ...rego.PrepareOption) (rego.TargetPluginEval, error) {
	return nil, plannedError{p}
}

type plannedError struct{ policy *ir.Policy }

func (plannedError) Error() string { return "the query has been planned" }

func (c *Compiler) plan(body ast.Body) (policy *ir.Policy, err error) {
	if c.refusal != nil {
		return nil, c.refusal
	}
	if err := checkQuery(c.modules, body); err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = unsupported(fmt.Sprint("the planner fails: ", cause))
		}
	}()
	// OPA would give a lone expression that is false a result.
	body = body.Copy()
	body.Append(ast.Equality.Expr(ast.BooleanTerm(true), ast.BooleanTerm(true)))
	options := []func(*rego.Rego){rego.Compiler(c.modules), rego.ParsedQuery(body), rego.Target(targetName)}
	for name, builtin := range c.options.Builtins {
		options = append(options, rego.FunctionDyn(&rego.Function{Name: name, Decl: builtin.Decl.Decl}, nil))
	}
	_, err = rego.New(options...).PrepareForEval(context.Background())
	if planned, ok := errors.AsType[plannedError](err); ok {
		return planned.policy, nil
	}
	return nil, unsupported(fmt.Sprint("the planner fails: ", err))
}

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

// queryFile is the planner's name for no file. OPA names a place there by its text.
const queryFile = "<query>"

func (u *unit) locationOf(statement ir.Stmt) *ast.Location {
	at := statement.GetLocation()
	if at.Row == 0 {
		return nil
	}
	file := u.static.Files[at.File].Value
	if file == queryFile {
		return &ast.Location{Text: at.Text, Row: at.Row, Col: at.Col}
	}
	return &ast.Location{File: file, Row: at.Row, Col: at.Col}
}

// position is a comparable ast.Location.
type position struct {
	file     string
	row, col int
}

func positionOf(at *ast.Location) position {
	if at == nil {
		return position{}
	}
	return position{at.File, at.Row, at.Col}
}

// keyPositions gives the position of an object comprehension that of its key.
type keyPositions map[position]position

func (k keyPositions) add(term *ast.Term) {
	object, isObject := term.Value.(*ast.ObjectComprehension)
	if isObject && positionOf(object.Key.Location).file != "" {
		k[positionOf(term.Location)] = positionOf(object.Key.Location)
	}
}

// conflictLocation is where topdown reports a repeated key: in a comprehension, at the key and not at the brace.
func (u *unit) conflictLocation(statement ir.Stmt) *ast.Location {
	at := u.locationOf(statement)
	if key, found := u.keys[positionOf(at)]; found {
		return &ast.Location{File: key.file, Row: key.row, Col: key.col}
	}
	return at
}
