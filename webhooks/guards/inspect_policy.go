package guards

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
)

// policyInspector judges what no Rego can of a Policy.
type policyInspector struct {
	settings Settings
	// expand is nil where there is no discovery.
	expand expander
}

// inspect compiles a Policy, runs its tests, and warns of what it names in vain.
func (p policyInspector) inspect(ctx context.Context, object *unstructured.Unstructured, source facts.Source) finding.List {
	policy, err := decode[v1alpha1.Policy](object)
	if err != nil {
		return finding.List{{Rule: finding.RuleSchema, Severity: finding.Error, Path: fieldpath.New("spec"), Message: err.Error()}}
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
		return findingsOf(finding.RulePolicyCompile, engine.Faults(err))
	}
	for _, field := range analysis.ObjectFields {
		if lack := compiled.Declared.Lack(schemas, nil, field.Path); lack != nil {
			field.Message = field.Message + " is never defined, since " + lack.Message
			analysis.Unknown = append(analysis.Unknown, engine.Advice{Fault: field.Fault, Hint: lack.Hint})
		}
	}
	analysis.Unknown = append(analysis.Unknown, unknownParameters(&policy.Spec, analysis.Parameters)...)
	return slices.Concat(findings, findingsOf(finding.RulePolicyTest, engine.Test(ctx, withTests)),
		warningsOf(finding.RulePolicyInput, analysis.Unknown), warningsOf(finding.RuleDefaultIgnored, analysis.IgnoredDefaults))
}

func warningsOf(rule string, advice []engine.Advice) (warnings finding.List) {
	for _, a := range advice {
		f := findingsOf(rule, []engine.Fault{a.Fault})[0]
		f.Severity, f.Hint = finding.Warning, a.Hint
		warnings = append(warnings, f)
	}
	return warnings
}
