package guards

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/webhooks/pipeline"
)

// WriteMatch returns what a Policy matches at admission.
func WriteMatch(spec *v1alpha1.PolicySpec) v1alpha1.Match {
	match := spec.Match
	if spec.Gatekeeper == nil {
		return match
	}
	webhook := spec.Gatekeeper.Webhook
	match.ExcludedNamespaces = slices.Concat(match.ExcludedNamespaces, webhook.ExcludedNamespaces)
	match.NamespaceSelector = bothSelectors(match.NamespaceSelector, webhook.NamespaceSelector)
	match.ObjectSelector = bothSelectors(match.ObjectSelector, webhook.ObjectSelector)
	match.Scope = cmp.Or(match.Scope, webhook.Scope)
	return match
}

// bothSelectors returns one that selects what a and b both do. Nil selects all.
func bothSelectors(a, b *metav1.LabelSelector) *metav1.LabelSelector {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	both := a.DeepCopy()
	for _, key := range slices.Sorted(maps.Keys(b.MatchLabels)) {
		both.MatchExpressions = append(both.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{b.MatchLabels[key]},
		})
	}
	both.MatchExpressions = append(both.MatchExpressions, b.MatchExpressions...)
	return both
}

// narrowedMatchOf is matchOf with what Gatekeeper left out of its webhook, and of its audit.
func narrowedMatchOf(spec *v1alpha1.PolicySpec, exempt []string) (pipeline.Match, error) {
	match, err := matchOf(spec.Match, exempt)
	if err != nil || spec.Gatekeeper == nil {
		return match, err
	}
	writes, writesErr := matchOf(WriteMatch(spec), exempt)
	audit, auditErr := matchOf(spec.Match, slices.Concat(exempt, spec.Gatekeeper.Audit.ExcludedNamespaces))
	match.AtAdmission, match.InAudit = &writes, &audit
	if spec.Mode == v1alpha1.ModeAudit {
		// No webhook runs it, so check foretells the audit.
		match.AtAdmission = &audit
	} else if spec.Gatekeeper.Audit.Disabled {
		// The audit judges each object as a create.
		audit.Operations = []admissionv1.Operation{admissionv1.Delete}
	}
	return match, errors.Join(writesErr, auditErr)
}
