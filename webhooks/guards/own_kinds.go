package guards

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/webhooks/pipeline"
)

// upfront's own kinds.
var (
	PolicyKind    = v1alpha1.GroupVersion.WithKind("Policy")
	ExceptionKind = v1alpha1.GroupVersion.WithKind("PolicyException")
)

// OwnKinds returns the guards of policies and exceptions.
func (s Settings) OwnKinds() []Builtin {
	return []Builtin{NewBuiltin(PolicyKind, s.policyGuard), NewBuiltin(ExceptionKind, s.exceptionGuard)}
}

func (s Settings) policyGuard() (*pipeline.Guard, error) {
	guard, err := ownGuard(PolicyKind, "policies", map[string]any{
		"cluster_kinds": append([]string{}, s.ClusterKinds...), "exempt_namespaces": s.Exempt(),
		"constraints_match_all": s.ConstraintsMatchAll,
	})
	if err != nil {
		return nil, err
	}
	guard.Hooks.Inspect = policyInspector{settings: s}.inspect
	return guard, nil
}

func (s Settings) exceptionGuard() (*pipeline.Guard, error) {
	groups, err := RuleGroups(s.Kinds)
	if err != nil {
		return nil, err
	}
	all, waivable := []string{}, finding.WaivablePipelineRules()
	for _, group := range groups {
		for _, rule := range group.Rules {
			if all = append(all, rule.ID); rule.Waivable && !group.Own {
				waivable = append(waivable, rule.ID)
			}
		}
	}
	guard, err := ownGuard(ExceptionKind, "policyexceptions", map[string]any{"all_rules": all, "waivable_rules": waivable})
	if err != nil {
		return nil, err
	}
	guard.Hooks.Inspect = s.inspectException
	return guard, nil
}

func ownGuard(kind schema.GroupVersionKind, plural string, parameters map[string]any) (*pipeline.Guard, error) {
	policy, err := policies.Compile("upfront/"+strings.ToLower(kind.Kind), parameters)
	if err != nil {
		return nil, err
	}
	guard := NewBuiltinGuard(kind, policy)
	guard.CRD = &pipeline.CRD{Schema: ChartSchema(kind, plural, policy)}
	return guard, nil
}
