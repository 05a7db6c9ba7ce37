package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/parallel"
)

func parse(texts map[string]string) (map[string]*ast.Module, error) {
	return dialect{capabilities: capabilities(), version: ast.RegoV1}.parse(texts)
}

func (d dialect) parse(texts map[string]string) (map[string]*ast.Module, error) {
	modules := make(map[string]*ast.Module, len(texts))
	options := ast.ParserOptions{ProcessAnnotation: d.version == ast.RegoV1, RegoVersion: d.version, Capabilities: d.capabilities}
	names := slices.Sorted(maps.Keys(texts))
	parsed, failures := make([]*ast.Module, len(names)), make([]error, len(names))
	parallel.Each(len(names), func(i int) {
		parsed[i], failures[i] = parallel.Recovered(func() (*ast.Module, error) { return ast.ParseModuleWithOpts(names[i], texts[names[i]], options) })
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
