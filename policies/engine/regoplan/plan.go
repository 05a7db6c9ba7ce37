package regoplan

import (
	"context"
	"errors"
	"fmt"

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
