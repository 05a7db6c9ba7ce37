package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/tester"

	"upfront.dev/upfront/policies/contract"
)

// testDeadline bounds all of a policy's tests, which run during admission.
const testDeadline = 5 * time.Second

// Fault is something wrong with a policy's text. Module is empty if it has no place.
type Fault struct {
	Module        string
	Line, Column  int
	Message, Hint string
}

func faultAt(location *ast.Location, message, hint string) Fault {
	if location == nil {
		return Fault{Message: message, Hint: hint}
	}
	return Fault{Module: location.File, Line: location.Row, Column: location.Col, Message: message, Hint: hint}
}

// Faults returns the faults behind an error of Compile.
func Faults(err error) []Fault {
	errs, placed := errors.AsType[ast.Errors](err)
	if !placed {
		return []Fault{{Message: err.Error()}}
	}
	var faults []Fault
	for _, e := range errs {
		message := e.Message
		if name, found := strings.CutPrefix(message, "undefined function "); found && ast.BuiltinMap[name] != nil {
			message = fmt.Sprintf("the built-in %s is not allowed in a policy", name)
		} else if name == "external_data" {
			message = "Gatekeeper's external data is not supported, since no policy reaches the network"
		}
		faults = append(faults, faultAt(e.Location, message, ""))
	}
	return faults
}

// Test runs the tests in source, which must compile, and returns those that do not pass.
func Test(ctx context.Context, source Source) []Fault {
	ctx, cancel := context.WithTimeout(ctx, testDeadline)
	defer cancel()
	modules, err := source.dialect().parse(source.Modules)
	if err != nil {
		return Faults(err)
	}
	// The tests share one budget, as they share their time.
	memory := &budget{large: make(chan struct{}, 1)}
	var overrun []Fault
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).
		WithStageAfterID(ast.StageCheckDeprecatedBuiltins, meterStage(cachedCallBytes))
	charge := rego.FunctionDyn(&rego.Function{Name: chargeBuiltin.Name, Decl: chargeBuiltin.Decl},
		func(call rego.BuiltinContext, operands []*ast.Term) (*ast.Term, error) {
			if err := memory.chargeCall(ctx, operands); err != nil {
				if overrun == nil && errors.Is(err, ErrMemoryBudget) {
					overrun = []Fault{faultAt(call.Location, "a test fails: "+err.Error(), "")}
				}
				return nil, rego.NewHaltError(err)
			}
			return ast.InternedTerm(true), nil
		})
	results, err := tester.NewRunner().SetCompiler(compiler).
		AddCustomBuiltins([]*tester.Builtin{{Decl: chargeBuiltin, Func: charge}}).
		RaiseBuiltinErrors(true).SetTimeout(testDeadline).SetParallel(1).SetModules(modules).RunTests(ctx, nil)
	if err != nil {
		return Faults(err)
	}
	var faults []Fault
	for result := range results {
		if result.Error != nil {
			faults = append(faults, faultAt(result.Location, fmt.Sprintf("%s fails: %v", result.Name, result.Error), ""))
		} else if result.Fail {
			faults = append(faults, faultAt(result.Location, result.Name+" fails", ""))
		}
	}
	if overrun != nil {
		// Every later test has failed for the same cause.
		return overrun
	}
	if ctx.Err() != nil {
		faults = append(faults, Fault{Message: fmt.Sprintf("the tests did not finish within %v", testDeadline)})
	}
	return faults
}

// ObjectReads returns the reads that needs.objects spells out. A need whose kind
// is computed cannot be told from the text. Name is "*" for a read by any name.
func (p *Policy) ObjectReads() []contract.ObjectsNeed { return slices.Clone(p.objectReads) }

// inspectNeeds notes what the needs spell out, since the program does not keep their syntax.
func (p *program) inspectNeeds(compiler *ast.Compiler) {
	needRules := func(category string) []*ast.Rule { return compiler.GetRules(p.ref("needs", category)) }
	var reads []contract.ObjectsNeed
	if len(needRules("configmaps")) > 0 {
		reads = append(reads, contract.ObjectNeed(contract.ConfigMapKind, "", "*"))
	}
	for _, rule := range needRules("objects") {
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			read := contract.ObjectsNeed{Namespace: stringField(term, "namespace")}
			read.APIVersion, read.Kind = stringField(term, "apiVersion"), stringField(term, "kind")
			if term.Get(ast.StringTerm("name")) != nil {
				read.Name = "*"
			}
			if _, isObject := term.Value.(ast.Object); isObject && read.APIVersion != "" && read.Kind != "" {
				reads = append(reads, read)
			}
			return false
		})
	}
	slices.SortFunc(reads, func(a, b contract.ObjectsNeed) int { return strings.Compare(a.String(), b.String()) })
	p.objectReads = reads
	p.readsSecrets = len(needRules("secrets")) > 0
}

// stringField returns the constant string that term has under key, if any.
func stringField(term *ast.Term, key string) string {
	text, _ := cmp.Or(term.Get(ast.StringTerm(key)), ast.InternedNullTerm).Value.(ast.String)
	return string(text)
}

// ReadsKeys reports whether a policy may ask for a Secret or a ConfigMap.
func (p *Policy) ReadsKeys() bool {
	isConfigMap := func(read contract.ObjectsNeed) bool { return read.GroupVersionKind() == contract.ConfigMapKind }
	return p.readsSecrets || slices.ContainsFunc(p.objectReads, isConfigMap)
}
