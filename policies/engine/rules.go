package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/finding"
)

var severities = map[ast.Var]finding.Severity{"deny": finding.Error, "warn": finding.Warning}

var ruleID = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,62}$`)

// Rules returns what the policy's METADATA says of its rules, ordered by ID.
func (p *Policy) Rules() []finding.Rule {
	return slices.SortedFunc(maps.Values(p.rules), func(a, b finding.Rule) int { return cmp.Compare(a.ID, b.ID) })
}

// Rule returns one of Rules.
func (p *Policy) Rule(id string) (rule finding.Rule, declared bool) {
	rule, declared = p.rules[id]
	return rule, declared
}

// Declared returns the rules of source without compiling it.
func Declared(source Source) ([]finding.Rule, error) {
	if summary, _ := source.readPrecompiled(); summary != nil {
		return summary.Rules, nil
	}
	p, _, err := declare(source)
	if err != nil {
		return nil, err
	}
	return (&Policy{program: p}).Rules(), nil
}

// declare parses source, and returns a program that has only its package and its rules' metadata.
func declare(source Source) (*program, map[string]*ast.Module, error) {
	modules, err := parse(source.Modules)
	p := &program{}
	if err == nil {
		p.root, err = rootOf(source.Package, modules)
	}
	if err == nil {
		err = checkImports(modules)
	}
	if err == nil {
		p.rules, err = declaredRules(p.root, modules)
	}
	return p, modules, err
}

// rootOf returns the package that has the policy's decisions.
func rootOf(name string, modules map[string]*ast.Module) (ast.Ref, error) {
	roots := map[string]ast.Ref{}
	for _, module := range modules {
		decides := slices.ContainsFunc(module.Rules, func(rule *ast.Rule) bool {
			decision, _ := rule.Head.Ref()[0].Value.(ast.Var)
			return decision == "defaults" || severities[decision] != ""
		})
		if found := strings.TrimPrefix(module.Package.Path.String(), "data."); decides && (name == "" || name == found) {
			roots[found] = module.Package.Path
		}
	}
	names := slices.Sorted(maps.Keys(roots))
	switch len(names) {
	case 0:
		return nil, errors.New("the policy has no deny, warn or defaults rule")
	case 1:
		return roots[names[0]], nil
	}
	return nil, fmt.Errorf("the packages %s all have deny, warn or defaults rules, and only one may", strings.Join(names, " and "))
}

// checkImports refuses a library that does not exist. To OPA it is only undefined, which silences the rules that use it.
func checkImports(modules map[string]*ast.Module) error {
	library, all := ast.MustParseRef("data.lib"), slices.Collect(maps.Values(modules))
	var errs ast.Errors
	for _, module := range all {
		for _, imported := range module.Imports {
			path, _ := imported.Path.Value.(ast.Ref)
			provides := func(m *ast.Module) bool { return path.HasPrefix(m.Package.Path) || m.Package.Path.HasPrefix(path) }
			if path.HasPrefix(library) && !slices.ContainsFunc(all, provides) {
				errs = append(errs, ast.NewError(ast.CompileErr, imported.Location, "the library has no package %v", path))
			}
		}
	}
	if len(errs) > 0 {
		return errs
	}
	return nil
}

// declaredRules requires constant rule IDs, which keeps metric labels bounded.
func declaredRules(root ast.Ref, modules map[string]*ast.Module) (map[string]finding.Rule, error) {
	rules := map[string]finding.Rule{}
	var errs ast.Errors
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		if !modules[name].Package.Path.Equal(root) {
			continue
		}
		for _, definition := range modules[name].Rules {
			head := definition.Head.Ref()
			decision, _ := head[0].Value.(ast.Var)
			severity, isRule := severities[decision]
			if !isRule {
				continue
			}
			id, _ := head[len(head)-1].Value.(ast.String)
			if len(head) != 2 || !ruleID.MatchString(string(id)) || definition.Head.RuleKind() != ast.MultiValue {
				errs = append(errs, ast.NewError(ast.CompileErr, definition.Location,
					`write %s["rule-id"] contains finding, with a constant lower-case ID`, decision))
				continue
			}
			rule, seen := rules[string(id)]
			if !seen {
				rule = finding.Rule{ID: string(id), Severity: severity, Waivable: true}
			}
			rules[rule.ID] = annotated(rule, definition.Annotations)
		}
	}
	if len(errs) > 0 {
		return nil, errs
	}
	return rules, nil
}

func annotated(rule finding.Rule, annotations []*ast.Annotations) finding.Rule {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, metadata := range annotations {
		fix, _ := metadata.Custom["fix"].(string)
		rule.Title = cmp.Or(rule.Title, oneLine(metadata.Title))
		rule.Reason = cmp.Or(rule.Reason, oneLine(metadata.Description))
		rule.Fix = cmp.Or(rule.Fix, oneLine(fix))
		if waivable, said := metadata.Custom["waivable"].(bool); said && !waivable {
			rule.Waivable = false
		}
	}
	return rule
}
