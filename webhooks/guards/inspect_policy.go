package guards

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards/declared"
)

// policyInspector judges what no Rego can of a Policy.
type policyInspector struct {
	settings Settings
	// expand is nil where there is no discovery.
	expand expander
}

// inspect compiles a Policy, runs its tests, and warns of what it names in vain.
func (p policyInspector) inspect(ctx context.Context, object *unstructured.Unstructured,
	source facts.Source) finding.List {
	policy, err := decode[v1alpha1.Policy](object)
	if err != nil {
		return finding.List{finding.NewError(finding.RuleSchema, fieldpath.New("spec"), err.Error(), "")}
	}
	compiled := new(programs).compilePolicy(policy)
	if len(compiled.Faults) > 0 {
		return compiled.Faults
	}
	schemas := compiled.Declared.SchemasFrom(ctx, source)
	findings := compiled.Declared.UnknownPaths(schemas)
	findings = append(findings, p.settings.inspectScope(ctx, &compiled, source, p.expand)...)
	if compiled.Rego == nil {
		return findings
	}
	rules, rulesErr := sourceOf(policy, false)
	withTests, testsErr := sourceOf(policy, true)
	analysis, err := engine.Analyze(rules, ModulePrefix)
	if err = errors.Join(rulesErr, testsErr, err); err != nil {
		return compileFaults(err)
	}
	for _, field := range analysis.ObjectFields {
		if lack := compiled.Declared.Lack(schemas, nil, field.Path); lack != nil {
			field.Message += " is never defined, since " + lack.Message
			field.Hint = lack.Hint
			analysis.Unknown = append(analysis.Unknown, field.Fault)
		}
	}
	analysis.Unknown = append(analysis.Unknown, unknownParameters(&policy.Spec, analysis.Parameters)...)
	return slices.Concat(findings,
		findingsOf(finding.RulePolicyTest, finding.Error, engine.Test(ctx, withTests)),
		findingsOf(finding.RulePolicyInput, finding.Warning, analysis.Unknown),
		findingsOf(finding.RuleDefaultIgnored, finding.Warning, analysis.IgnoredDefaults))
}

// unknownParameters returns the reads of what the parameters' schema lacks.
func unknownParameters(spec *v1alpha1.PolicySpec, reads []engine.ObjectField) (unknown []engine.Fault) {
	if spec.ParametersSchema == nil {
		return nil
	}
	described, _ := crdschema.ForDocument(spec.ParametersSchema.Raw) // The Policy has compiled.
	for _, read := range reads {
		if gap := described.Lacks(read.Path); gap != nil {
			read.Message += " is never defined"
			read.Hint = suggest.Hint(read.Path[gap.Step], gap.Choices, "add it to parametersSchema")
			unknown = append(unknown, read.Fault)
		}
	}
	return unknown
}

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
	for _, pattern := range declared.MatchedKinds(match) {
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
	message := "is limited to some namespaces, but still matches every cluster-scoped " + listed
	const hint = "set match.scope: Namespaced"
	return finding.List{finding.NewWarning(finding.RuleMatchScope, fieldpath.New("spec", "match"), message, hint)}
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
		if crds, err := source.Objects(ctx, contract.ObjectNeed(discovery.CRDKind, "", "")); err == nil && crds != nil {
			for _, crd := range crds.Items {
				d := discovery.DefinitionOf(crd)
				for _, version := range d.ServedVersions {
					kinds = append(kinds, discovery.Kind{GroupVersionKind: d.WithVersion(version), Namespaced: d.Namespaced})
				}
			}
		}
		return slices.DeleteFunc(kinds, func(k discovery.Kind) bool { return !discovery.Fits(pattern, k.GroupVersionKind) })
	}
}
