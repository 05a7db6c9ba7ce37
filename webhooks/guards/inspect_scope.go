package guards

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// expander returns the kinds that a pattern stands for.
type expander = func(context.Context, schema.GroupVersionKind) []discovery.Kind

// inspectScope warns of the cluster-scoped kinds that a Policy for some namespaces judges too. It is not in
// Rego, since no fact says what a wildcard stands for, and a failed look-up must not refuse the Policy.
func (s Settings) inspectScope(ctx context.Context, policy *Policy, source facts.Source, expand expander) finding.List {
	match := policy.Object.Spec.Match
	if match.Scope != "" || !choosesNamespaces(match) {
		return nil
	}
	if expand == nil {
		expand = s.expanderOf(source)
	}
	names := sets.New[string]()
	for _, written := range match.Kinds {
		pattern := schema.FromAPIVersionAndKind(written.APIVersion, written.Kind)
		kinds := servedKind(ctx, source, pattern)
		if isWildcard(pattern) {
			kinds = expand(ctx, pattern)
		}
		for _, kind := range kinds {
			// A Namespace counts as lying in itself.
			isNamespace := kind.GroupKind() == schema.GroupKind{Kind: "Namespace"}
			if !kind.Namespaced && !isNamespace && s.coveredByWildcard(policy, kind) {
				names.Insert(kind.Kind)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	const most = 3
	listed := strings.Join(sets.List(names)[:min(len(names), most)], ", ")
	if len(names) > most {
		listed += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return finding.List{{
		Rule: finding.RuleMatchScope, Severity: finding.Warning, Path: fieldpath.New("spec", "match"),
		Message: "is limited to some namespaces, but still matches every cluster-scoped " + listed,
		Hint:    "set match.scope: Namespaced",
	}}
}

// choosesNamespaces is false for a match on all namespaces but some.
func choosesNamespaces(match v1alpha1.Match) bool {
	if len(match.Namespaces) > 0 && !slices.Contains(match.Namespaces, "*") {
		return true
	}
	selector := match.NamespaceSelector
	requires := func(r metav1.LabelSelectorRequirement) bool {
		return r.Operator == metav1.LabelSelectorOpIn || r.Operator == metav1.LabelSelectorOpExists
	}
	return selector != nil && (len(selector.MatchLabels) > 0 || slices.ContainsFunc(selector.MatchExpressions, requires))
}

func isWildcard(kind schema.GroupVersionKind) bool {
	return kind.Kind == discovery.Any || kind.Version == discovery.Any
}

// servedKind returns the one kind, if source knows it to be served.
func servedKind(ctx context.Context, source facts.Source, kind schema.GroupVersionKind) []discovery.Kind {
	if isWildcard(kind) {
		return nil
	}
	fact, err := source.Kind(ctx, contract.NeedOf(kind))
	if err != nil || fact == nil || !fact.Served {
		return nil
	}
	return []discovery.Kind{{GroupVersionKind: kind, Namespaced: fact.Namespaced}}
}

// expanderOf stands in for discovery on the command line. It knows the admin's cluster kinds, and the CRDs of source.
func (s Settings) expanderOf(source facts.Source) expander {
	return func(ctx context.Context, pattern schema.GroupVersionKind) (kinds []discovery.Kind) {
		for _, name := range s.ClusterKinds {
			kinds = append(kinds, servedKind(ctx, source, schema.ParseGroupKind(name).WithVersion("v1"))...)
		}
		if crds, err := source.Objects(ctx, contract.ObjectNeed(facts.CRDKind, "", "")); err == nil && crds != nil {
			for _, crd := range crds.Items {
				kinds = append(kinds, kindsOfCRD(crd)...)
			}
		}
		return slices.DeleteFunc(kinds, func(k discovery.Kind) bool { return !discovery.Fits(pattern, k.GroupVersionKind) })
	}
}

func kindsOfCRD(content map[string]any) (kinds []discovery.Kind) {
	// The schemas are most of a CRD, and are not needed.
	var spec struct {
		Group string                        `json:"group"`
		Scope apiextensionsv1.ResourceScope `json:"scope"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []struct {
			Name   string `json:"name"`
			Served bool   `json:"served"`
		} `json:"versions"`
	}
	value, _, _ := unstructured.NestedFieldNoCopy(content, "spec")
	fields, _ := value.(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec); err != nil {
		return nil
	}
	for _, version := range spec.Versions {
		if version.Served {
			kind := schema.GroupVersionKind{Group: spec.Group, Version: version.Name, Kind: spec.Names.Kind}
			kinds = append(kinds, discovery.Kind{GroupVersionKind: kind, Namespaced: spec.Scope != apiextensionsv1.ClusterScoped})
		}
	}
	return kinds
}
