package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"go.yaml.in/yaml/v3"
)

// evaluate gives each name its example and the result, and returns all that is missing or left over.
func (l *library) evaluate(ctx context.Context, text []byte) error {
	var examples map[string]string
	if err := yaml.Unmarshal(text, &examples); err != nil {
		return err
	}
	var errs []error
	for _, p := range l.Packages {
		if p.Description == "" {
			errs = append(errs, fmt.Errorf("%s: the package has no description in its METADATA", p.Name))
		}
		for _, e := range p.Names {
			if err := l.run(ctx, e, strings.TrimSpace(examples[e.Name])); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", e.Name, err))
			}
			delete(examples, e.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		errs = append(errs, fmt.Errorf("%s: has an example, but is not a public name of the library", name))
	}
	return errors.Join(errs...)
}

func (l *library) run(ctx context.Context, e *libraryName, example string) error {
	switch {
	case e.Description == "":
		return errors.New("has no description in its METADATA")
	case example == "":
		return errors.New("has no example in library_examples.yaml; add one, or start the name with _")
	case !regexp.MustCompile(`\b` + regexp.QuoteMeta(e.Name) + `\b`).MatchString(example):
		return errors.New("its example does not use it")
	}
	var imports []string
	for _, p := range l.Packages {
		imports = append(imports, "data.lib."+p.Name)
	}
	results, err := rego.New(
		rego.Query(example), rego.Compiler(l.compiler), rego.Imports(imports), rego.StrictBuiltinErrors(true),
		// JSON would turn a set into a list.
		rego.GenerateJSON(func(term *ast.Term, _ *rego.EvalContext) (any, error) { return term, nil }),
	).Eval(ctx)
	if err != nil {
		return err
	}
	if len(results) != 1 {
		return fmt.Errorf("its example has %d results, and must have one", len(results))
	}
	last := results[0].Expressions[len(results[0].Expressions)-1]
	term, isTerm := last.Value.(*ast.Term)
	if !isTerm {
		return errors.New("its example must end in a value")
	}
	e.Example, e.Result = example, layOut(term, "")
	return nil
}
