package main

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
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

func readLibrary(files fs.FS) (*library, error) {
	names, err := fs.Glob(files, "lib/*/*.rego")
	if err != nil {
		return nil, err
	}
	l := &library{compiler: ast.NewCompiler()}
	modules := map[string]*ast.Module{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.rego") {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		modules[name], err = ast.ParseModuleWithOpts(name, string(text), ast.ParserOptions{ProcessAnnotation: true})
		if err != nil {
			return nil, err
		}
		folder := path.Base(path.Dir(name))
		if len(l.Packages) == 0 || l.Packages[len(l.Packages)-1].Name != folder {
			l.Packages = append(l.Packages, &libraryPackage{Name: folder})
		}
		l.Packages[len(l.Packages)-1].add(modules[name])
	}
	l.compiler.Compile(modules)
	if l.compiler.Failed() {
		return nil, l.compiler.Errors
	}
	return l, nil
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
