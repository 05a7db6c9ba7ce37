package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
	"github.com/open-policy-agent/opa/v1/rego"
	"go.yaml.in/yaml/v3"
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

// prose turns the indented "name: meaning" lines of a description into a list.
func prose(description string) string {
	var lines []string
	inList := false
	for line := range strings.SplitSeq(strings.TrimSpace(description), "\n") {
		name, meaning, named := strings.Cut(line, ":")
		isItem := named && strings.HasPrefix(line, " ")
		if isItem != inList {
			lines = append(lines, "")
		}
		inList = isItem
		if isItem {
			line = "- `" + strings.ReplaceAll(strings.TrimSpace(name), ", ", "`, `") + "`: " + strings.TrimSpace(meaning)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// summary is the first sentence.
func summary(description string) string {
	first, _, _ := strings.Cut(strings.Join(strings.Fields(description), " ")+" ", ". ")
	return first
}

// layOut writes a value as Rego, with a line for each part of what does not fit on one.
func layOut(term *ast.Term, indent string) string {
	text := term.String()
	if len(indent)+len(text) <= width {
		return text
	}
	var parts string
	inner := indent + "  "
	brackets := "{}"
	add := func(part *ast.Term) { parts += inner + layOut(part, inner) + ",\n" }
	switch value := term.Value.(type) {
	case ast.Object:
		value.Foreach(func(key, part *ast.Term) { parts += inner + key.String() + ": " + layOut(part, inner) + ",\n" })
	case ast.Set:
		value.Sorted().Foreach(add)
	case *ast.Array:
		value.Foreach(add)
		brackets = "[]"
	default:
		return text
	}
	return brackets[:1] + "\n" + parts + indent + brackets[1:]
}
