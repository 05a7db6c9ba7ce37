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

// sharedDecision has the findings of a library's rules. A plan cannot run a variable ID beside deny's constant ones.
const sharedDecision = "deny_shared"

var severities = map[ast.Var]finding.Severity{
	"deny": finding.Error, "warn": finding.Warning, sharedDecision: finding.Error,
}

// librarySeverities has the sets in which a library lists its rules.
var librarySeverities = map[ast.Var]finding.Severity{"_errors": finding.Error, "_warnings": finding.Warning}

var ruleID = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,62}$`)

// Rules returns what the policy's METADATA says of its rules, ordered by ID.
func (p *program) Rules() []finding.Rule {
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
	return p.Rules(), nil
}

// declare parses source, and returns a program that has only its package and its rules' metadata.
func declare(source Source) (*program, map[string]*ast.Module, error) {
	modules, err := source.dialect().parse(source.Modules)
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
	listed := strings.Join(names, " and ")
	return nil, fmt.Errorf("the packages %s all have deny, warn or defaults rules, and only one may", listed)
}

// checkImports refuses an absent library. To OPA it is only undefined, which silences the rules that use it.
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
// Those of deny_shared are declared by the library that its METADATA names.
func declaredRules(root ast.Ref, modules map[string]*ast.Module) (map[string]finding.Rule, error) {
	rules, shared := map[string]finding.Rule{}, map[string]finding.Rule{}
	var errs ast.Errors
	for _, definition := range definitions(root, modules) {
		head := definition.Head.Ref()
		decision, _ := head[0].Value.(ast.Var)
		severity, isRule := severities[decision]
		if !isRule {
			continue
		}
		id, _ := head[len(head)-1].Value.(ast.String)
		givesFindings := len(head) == 2 && definition.Head.RuleKind() == ast.MultiValue
		taken := takenRules(definition.Annotations, modules)
		switch {
		case decision == sharedDecision && givesFindings && len(taken) > 0:
			maps.Copy(shared, taken)
		case decision == sharedDecision:
			errs = append(errs, ast.NewError(ast.CompileErr, definition.Location,
				"write deny_shared[id] contains finding, with METADATA that names a library under custom.rules"))
		case !givesFindings || !ruleID.MatchString(string(id)):
			errs = append(errs, ast.NewError(ast.CompileErr, definition.Location,
				`write %s["rule-id"] contains finding, with a constant lower-case ID`, decision))
		default:
			rule := cmp.Or(rules[string(id)], finding.Rule{ID: string(id), Severity: severity, Waivable: true})
			rules[rule.ID] = annotated(rule, definition)
		}
	}
	if len(errs) > 0 {
		return nil, errs
	}
	for id, rule := range shared {
		if rules[id].Title == "" {
			rules[id] = rule
		}
	}
	return rules, nil
}

// definitions returns the rules of a package, in the order of their files.
func definitions(pkg ast.Ref, modules map[string]*ast.Module) (all []*ast.Rule) {
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		if modules[name].Package.Path.Equal(pkg) {
			all = append(all, modules[name].Rules...)
		}
	}
	return all
}

// takenRules returns those of the library that METADATA names under custom.rules, less those under custom.except.
func takenRules(annotations []*ast.Annotations, modules map[string]*ast.Module) (rules map[string]finding.Rule) {
	for _, metadata := range annotations {
		if library, names := metadata.Custom["rules"].(string); names {
			rules = libraryRules(library, modules)
			except, _ := metadata.Custom["except"].([]any)
			maps.DeleteFunc(rules, func(id string, _ finding.Rule) bool { return slices.Contains(except, any(id)) })
		}
	}
	return rules
}

// libraryRules returns the members of the sets _errors and _warnings in a package.
func libraryRules(library string, modules map[string]*ast.Module) map[string]finding.Rule {
	rules := map[string]finding.Rule{}
	pkg, _ := ast.ParseRef("data." + library) // What is no package has no rules.
	for _, definition := range definitions(pkg, modules) {
		severity := librarySeverities[definition.Head.Name]
		if severity == "" || definition.Head.Key == nil {
			continue
		}
		if id, _ := definition.Head.Key.Value.(ast.String); ruleID.MatchString(string(id)) {
			rules[string(id)] = annotated(finding.Rule{ID: string(id), Severity: severity, Waivable: true}, definition)
		}
	}
	return rules
}

// LibraryRules returns those that a library among the modules of source offers to policies.
func LibraryRules(source Source, library string) ([]finding.Rule, error) {
	modules, err := source.dialect().parse(source.Modules)
	return slices.Collect(maps.Values(libraryRules(library, modules))), err
}

func annotated(rule finding.Rule, definition *ast.Rule) finding.Rule {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, metadata := range definition.Annotations {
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
