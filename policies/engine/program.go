package engine

import (
	"fmt"
	"maps"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// program is compiled Rego. Policies that differ only in their parameters share one.
type program struct {
	root  ast.Ref
	rules map[string]finding.Rule
	// data is the base document.
	data *ast.Term
	// metered says that the memory budget applies.
	metered bool
	// objectReads and readsSecrets are what the text of the needs spells out.
	objectReads  []contract.ObjectsNeed
	readsSecrets bool
	// An evaluator is nil if the program has none of the rules that it reads.
	defaults, needs, findings evaluator
}

// decisions has the documents that each query of a program reads: defaults, needs and findings.
var decisions = [...][]string{{"defaults"}, {"needs"}, {"deny", "warn", sharedDecision}}

// evaluators returns the places of the program's own, in the order of decisions.
func (p *program) evaluators() [len(decisions)]*evaluator {
	return [...]*evaluator{&p.defaults, &p.needs, &p.findings}
}

func compileProgram(source Source) (*program, error) {
	choice, err := selectedEvaluator()
	if err != nil {
		return nil, err
	}
	if summary, _ := source.readPrecompiled(); summary != nil && choice != EvaluatorOPA {
		return loadProgram(source, summary, choice)
	}
	p, compiler, err := compileModules(source)
	if err != nil {
		return nil, err
	}
	if p.data, err = baseDocument(source); err != nil {
		return nil, err
	}
	queries := newEvaluators(compiler, evaluatorOptions{recompile: source.dialect().recompiler(source.Modules)})
	for i, body := range p.queries(compiler) {
		if len(body) > 0 {
			if *p.evaluators()[i], err = queries.forQuery(body); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// compileModules returns a program that has neither data nor evaluators.
func compileModules(source Source) (*program, *ast.Compiler, error) {
	p, modules, err := declare(source)
	if err != nil {
		return nil, nil, err
	}
	compiler, err := source.dialect().compile(modules)
	if err != nil {
		return nil, nil, err
	}
	p.metered = !source.Trusted
	p.inspectNeeds(compiler)
	return p, compiler, nil
}

func baseDocument(source Source) (*ast.Term, error) {
	data, err := ast.InterfaceToValue(source.Data)
	if err != nil {
		return nil, fmt.Errorf("data: %w", err)
	}
	return ast.NewTerm(data), nil
}

func (s Source) dialect() dialect {
	return dialect{capabilities: capabilities(), version: ast.RegoV1, metered: !s.Trusted, print: s.Print}
}

// dialect is how some Rego is parsed and compiled.
type dialect struct {
	capabilities   *ast.Capabilities
	version        ast.RegoVersion
	metered, print bool
}

func (d dialect) compile(modules map[string]*ast.Module) (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(d.capabilities).WithEnablePrintStatements(d.print)
	if d.metered {
		compiler.WithStageAfterID(ast.StageCheckDeprecatedBuiltins, meterStage(0))
	} else {
		// `opa check` has made these checks, and only they use the graph.
		compiler.WithSkipStages(
			ast.StageCheckTypes, ast.StageCheckVoidCalls, ast.StageSetGraph, ast.StageCheckRecursion, ast.StageCheckRuleConflicts,
			ast.StageCheckSafetyRuleHeads, ast.StageCheckDeprecatedBuiltins, ast.StageCheckUnsafeBuiltins, ast.StageBuildRequiredCapabilities,
		)
	}
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}

// recompiler holds only the text of the modules, which is far smaller than their syntax trees.
func (d dialect) recompiler(texts map[string]string) func() (*ast.Compiler, error) {
	texts = maps.Clone(texts)
	return func() (*ast.Compiler, error) {
		modules, err := d.parse(texts)
		if err != nil {
			return nil, err
		}
		return d.compile(modules)
	}
}

// queries returns one for each of decisions, which reads each document into a variable of its name. It is empty if the program has none of them.
func (p *program) queries(compiler *ast.Compiler) (bodies [len(decisions)]ast.Body) {
	for i, names := range decisions {
		for _, name := range names {
			if len(compiler.GetRules(p.root.Append(ast.StringTerm(name)))) > 0 {
				bodies[i].Append(p.reading(name))
			}
		}
	}
	return bodies
}

func (p *program) reading(decision string) *ast.Expr {
	return ast.Equality.Expr(ast.VarTerm(decision), ast.NewTerm(p.root.Append(ast.StringTerm(decision))))
}
