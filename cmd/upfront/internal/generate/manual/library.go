package main

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
)

// library is the public names of each package in lib/, in the order of their source.
type library struct {
	Packages []*libraryPackage
	compiler *ast.Compiler
}

type libraryPackage struct {
	Name, Description string
	Names             []*libraryName
}

// libraryName is a rule or a function, however many definitions it has.
type libraryName struct {
	// Name is as a policy writes it, such as paths.text.
	Name, Description string
	// Example and Result are Rego.
	Example, Result string

	parameters []string
}

// Signature is the name, with a function's parameters.
func (e *libraryName) Signature() string {
	if len(e.parameters) == 0 {
		return e.Name
	}
	return e.Name + "(" + strings.Join(e.parameters, ", ") + ")"
}

// evaluatedLibrary reads the library in files, and runs its examples.
func evaluatedLibrary(ctx context.Context, files fs.FS, examples []byte) (*library, error) {
	isNoModule := func(name string, info fs.FileInfo, _ int) bool {
		return !info.IsDir() && (path.Ext(name) != ".rego" || strings.HasSuffix(name, "_test.rego"))
	}
	loaded, err := loader.NewFileLoader().WithFS(files).WithProcessAnnotation(true).Filtered([]string{"lib"}, isNoModule)
	if err != nil {
		return nil, err
	}
	l := &library{}
	for _, name := range slices.Sorted(maps.Keys(loaded.Modules)) {
		folder := path.Base(path.Dir(name))
		if len(l.Packages) == 0 || l.Packages[len(l.Packages)-1].Name != folder {
			l.Packages = append(l.Packages, &libraryPackage{Name: folder})
		}
		l.Packages[len(l.Packages)-1].add(loaded.Modules[name].Parsed)
	}
	l.compiler, err = loaded.Compiler()
	if err != nil {
		return nil, err
	}
	return l, l.evaluate(ctx, examples)
}

func (p *libraryPackage) add(module *ast.Module) {
	for _, annotation := range module.Annotations {
		if annotation.Scope == "package" {
			p.Description = annotation.Description
		}
	}
	for _, rule := range module.Rules {
		name := rule.Head.Ref()[0].String()
		if strings.HasPrefix(name, "_") {
			continue
		}
		i := slices.IndexFunc(p.Names, func(e *libraryName) bool { return e.Name == p.Name+"."+name })
		if i < 0 {
			i = len(p.Names)
			p.Names = append(p.Names, &libraryName{Name: p.Name + "." + name})
		}
		p.Names[i].add(rule)
	}
}

// anyParameter stands for one that every definition matches with a constant.
const anyParameter = "_"

func (e *libraryName) add(rule *ast.Rule) {
	for _, annotation := range rule.Annotations {
		e.Description = cmp.Or(e.Description, annotation.Description)
	}
	if e.parameters == nil {
		e.parameters = slices.Repeat([]string{anyParameter}, len(rule.Head.Args))
	}
	for i, argument := range rule.Head.Args {
		name, named := argument.Value.(ast.Var)
		if named && !name.IsWildcard() && i < len(e.parameters) && e.parameters[i] == anyParameter {
			e.parameters[i] = string(name)
		}
	}
}
