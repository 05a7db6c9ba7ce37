package gatekeeper

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/engine"
	rules "upfront.dev/upfront/webhooks/guards/gatekeeper"
)

const syncAnnotation = "metadata.gatekeeper.sh/requires-sync-data"

// inventoryKinds returns the kinds that a Policy's template reads. Where its Rego computes a kind, the template's
// annotation and Gatekeeper's own list of synced kinds say which there are.
func inventoryKinds(spec *v1alpha1.PolicySpec, t *template, synced []schema.GroupVersionKind) ([]v1alpha1.Kind, error) {
	reads := inventoryReads(spec)
	if len(reads) == 0 {
		return nil, nil
	}
	required, err := t.requiredKinds()
	if err != nil {
		return nil, err
	}
	var inventory []v1alpha1.Kind
	// A cluster has each object in all versions, so one list is enough where the Rego names none.
	versions := map[schema.GroupKind]string{}
	for _, read := range reads {
		if read.Version != discovery.Any && read.Kind != discovery.Any {
			inventory = append(inventory, fromGVK(read))
			continue
		}
		kinds := matchingKinds(read, slices.Concat(required, synced))
		if len(kinds) == 0 {
			return nil, errors.New("its template computes which kinds it reads in data.inventory; " +
				"add Gatekeeper's Config or SyncSet to the inputs")
		}
		for _, kind := range kinds {
			known := versions[kind.GroupKind()]
			if known == "" || version.CompareKubeAwareVersionStrings(kind.Version, known) > 0 {
				versions[kind.GroupKind()] = kind.Version
			}
		}
	}
	for kind, newest := range versions {
		inventory = append(inventory, fromGVK(kind.WithVersion(newest)))
	}
	slices.SortFunc(inventory, func(a, b v1alpha1.Kind) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return slices.Compact(inventory), nil
}

// inventoryReads is empty for Rego that does not compile. Admission then says why.
func inventoryReads(spec *v1alpha1.PolicySpec) []schema.GroupVersionKind {
	namesInventory := func(text string) bool { return strings.Contains(text, "inventory") }
	if slices.ContainsFunc(slices.Collect(maps.Values(spec.Modules)), namesInventory) {
		if compiled, err := engine.CompileTemplate(rules.Source(spec, "")); err == nil {
			return compiled.Inventory
		}
	}
	return nil
}

// matchingKinds returns the kinds that a read may come to.
func matchingKinds(read schema.GroupVersionKind, declared []schema.GroupVersionKind) []schema.GroupVersionKind {
	differs := func(kind schema.GroupVersionKind) bool { return !discovery.Fits(read, kind) }
	declared = slices.DeleteFunc(declared, differs)
	if len(declared) == 0 && read.Kind != discovery.Any {
		return slices.DeleteFunc(slices.Collect(maps.Keys(scheme.Scheme.AllKnownTypes())), differs)
	}
	return declared
}

// requiredKinds reads the annotation, which is JSON within quotation marks.
func (t *template) requiredKinds() (kinds []schema.GroupVersionKind, _ error) {
	var requirements [][]struct{ Groups, Versions, Kinds []string }
	if text := strings.Trim(t.Annotations[syncAnnotation], "\" \n"); text != "" {
		// Its keys differ from these fields only in case.
		if err := json.Unmarshal([]byte(text), &requirements); err != nil {
			return nil, fmt.Errorf("its template's annotation %s: %w", syncAnnotation, err)
		}
	}
	for _, choice := range slices.Concat(requirements...) {
		for _, group := range choice.Groups {
			for _, served := range choice.Versions {
				for _, kind := range choice.Kinds {
					kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: served, Kind: kind})
				}
			}
		}
	}
	return kinds, nil
}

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
