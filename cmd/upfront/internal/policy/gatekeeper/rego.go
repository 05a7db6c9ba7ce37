package gatekeeper

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
)

// regoUsage is what a template's Rego gives away of the requests that it is for.
type regoUsage struct {
	// words are its strings and the fields that it names.
	words sets.Set[string]
	// asksForDeletes says that it, or a parameter, asks for the operation DELETE. To rule that out is not to ask.
	asksForDeletes bool
	// readsVersion says that it reads the version in which an object is written.
	readsVersion bool
}

var versionPattern = regexp.MustCompile(`\bv\d`)

// analyzeRego passes over Rego that does not parse. Admission then says why.
func analyzeRego(spec *v1alpha1.PolicySpec) regoUsage {
	usage := regoUsage{words: sets.New[string]()}
	options := ast.ParserOptions{RegoVersion: ast.RegoV0}
	if spec.Gatekeeper.RegoVersion == "v1" {
		options.RegoVersion = ast.RegoV1
	}
	// named has the strings that are neither ruled out nor a step to another field.
	named := map[*ast.Term]string{}
	for name, source := range spec.Modules {
		module, err := ast.ParseModuleWithOpts(name, source, options)
		if err != nil {
			continue
		}
		ast.WalkTerms(module, func(term *ast.Term) bool {
			if word, isString := term.Value.(ast.String); isString {
				usage.words.Insert(string(word))
				named[term] = string(word)
			}
			return false
		})
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			path := ref.String()
			if strings.HasSuffix(path, "review.object.apiVersion") || strings.HasSuffix(path, "review.kind.version") {
				usage.readsVersion = true
			}
			for _, step := range ref[:len(ref)-1] {
				delete(named, step)
			}
			return false
		})
		ast.WalkExprs(module, func(expr *ast.Expr) bool {
			if expr.IsCall() && expr.Negated != expr.Operator().Equal(ast.NotEqual.Ref()) {
				for _, operand := range expr.Operands() {
					delete(named, operand)
				}
			}
			return false
		})
	}
	words := slices.Collect(maps.Values(named))
	parameters := string(cmp.Or(spec.Parameters, &runtime.RawExtension{}).Raw)
	namesDelete := slices.Contains(words, opDelete) || strings.Contains(parameters, `"DELETE"`)
	usage.asksForDeletes = namesDelete && slices.Contains(words, "operation")
	// One that names no version is after the group.
	namesVersion := slices.ContainsFunc(append(usage.words.UnsortedList(), parameters), versionPattern.MatchString)
	usage.readsVersion = usage.readsVersion && namesVersion
	return usage
}
