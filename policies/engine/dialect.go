package engine

import (
	_ "embed"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/parallel"
)

var (
	// allowedBuiltins are pure: none reaches the network, the clock, randomness or
	// the process. A list of what is allowed stays safe when OPA adds more.
	//
	//go:embed builtins_allowed.txt
	allowedBuiltins string
	// templateBuiltins are what Gatekeeper's templates may use besides: what Rego v1 has dropped, and more pure ones.
	//
	//go:embed builtins_templates.txt
	templateBuiltins string

	capabilities         = allowing(ast.RegoV1, allowedBuiltins)
	templateCapabilities = map[ast.RegoVersion]func() *ast.Capabilities{
		ast.RegoV0: allowing(ast.RegoV0, allowedBuiltins+templateBuiltins),
		ast.RegoV1: allowing(ast.RegoV1, allowedBuiltins+templateBuiltins),
	}
)

func allowing(version ast.RegoVersion, builtins string) func() *ast.Capabilities {
	return sync.OnceValue(func() *ast.Capabilities {
		names := strings.Fields(builtins)
		allowed := ast.CapabilitiesForThisVersion(ast.CapabilitiesRegoVersion(version))
		allowed.Builtins = slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool {
			return !slices.Contains(names, builtin.Name)
		})
		allowed.AllowNet = []string{}
		return allowed
	})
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
			ast.StageCheckTypes, ast.StageCheckVoidCalls, ast.StageSetGraph, ast.StageCheckRecursion,
			ast.StageCheckRuleConflicts, ast.StageCheckSafetyRuleHeads, ast.StageCheckDeprecatedBuiltins,
			ast.StageCheckUnsafeBuiltins, ast.StageBuildRequiredCapabilities,
		)
	}
	return compileWith(compiler, modules)
}

func compileWith(compiler *ast.Compiler, modules map[string]*ast.Module) (*ast.Compiler, error) {
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}

// recompiler holds only the text of the modules, which is far smaller than their syntax trees.
func (d dialect) recompiler(texts map[string]string) func() (*ast.Compiler, error) {
	texts = maps.Clone(texts)
	return sync.OnceValues(func() (*ast.Compiler, error) {
		modules, err := d.parse(texts)
		if err != nil {
			return nil, err
		}
		return d.compile(modules)
	})
}

func (d dialect) parse(texts map[string]string) (map[string]*ast.Module, error) {
	modules := make(map[string]*ast.Module, len(texts))
	options := ast.ParserOptions{RegoVersion: d.version, Capabilities: d.capabilities}
	options.ProcessAnnotation = d.version == ast.RegoV1
	names := slices.Sorted(maps.Keys(texts))
	parsed, failures := make([]*ast.Module, len(names)), make([]error, len(names))
	parallel.Each(len(names), func(i int) {
		parse := func() (*ast.Module, error) { return ast.ParseModuleWithOpts(names[i], texts[names[i]], options) }
		parsed[i], failures[i] = parallel.Recovered(parse)
	})
	var errs ast.Errors
	for i, name := range names {
		err := failures[i]
		modules[name] = parsed[i]
		if syntax, ok := errors.AsType[ast.Errors](err); ok {
			errs = append(errs, syntax...)
		} else if err != nil {
			errs = append(errs, ast.NewError(ast.ParseErr, &ast.Location{File: name, Row: 1}, "%v", err))
		}
	}
	if len(errs) > 0 {
		return nil, errs
	}
	return modules, nil
}
