package guards

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// NamespaceSelector is a match's choice of namespaces, without the patterns and the exempt ones.
func NamespaceSelector(match v1alpha1.Match) *metav1.LabelSelector {
	selector := cmp.Or(match.NamespaceSelector, &metav1.LabelSelector{}).DeepCopy()
	if len(match.Namespaces) > 0 && !slices.ContainsFunc(match.Namespaces, glob.IsPattern) {
		byName(selector, metav1.LabelSelectorOpIn, match.Namespaces)
	}
	if names := slices.DeleteFunc(slices.Clone(match.ExcludedNamespaces), glob.IsPattern); len(names) > 0 {
		byName(selector, metav1.LabelSelectorOpNotIn, names)
	}
	return selector
}

// WithoutExempt adds to selector that it matches no exempt namespace.
func (s Settings) WithoutExempt(selector *metav1.LabelSelector) *metav1.LabelSelector {
	byName(selector, metav1.LabelSelectorOpNotIn, s.Exempt())
	return selector
}

func byName(selector *metav1.LabelSelector, operator metav1.LabelSelectorOperator, names []string) {
	requirement := metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: operator, Values: names}
	selector.MatchExpressions = append(selector.MatchExpressions, requirement)
}

// matchOf returns a Policy's match without its kind. It leaves out the exempt namespaces.
func matchOf(written v1alpha1.Match, exempt []string) (match pipeline.Match, err error) {
	match = pipeline.Match{InNamespaces: written.Namespaces, Names: written.Names}
	match.NotInNamespaces = slices.Concat(written.ExcludedNamespaces, exempt)
	if written.Scope != "" {
		match.Namespaced = new(written.Scope == string(apiextensionsv1.NamespaceScoped))
	}
	for _, operation := range written.Operations {
		match.Operations = append(match.Operations, admissionv1.Operation(operation))
	}
	var objectsErr error
	if written.NamespaceSelector != nil {
		match.Namespaces, err = metav1.LabelSelectorAsSelector(written.NamespaceSelector)
	}
	if written.ObjectSelector != nil {
		match.Objects, objectsErr = metav1.LabelSelectorAsSelector(written.ObjectSelector)
	}
	return match, errors.Join(err, objectsErr)
}

// protectedGroups are those that the cluster or upfront needs in order to recover.
var protectedGroups = []string{
	v1alpha1.GroupVersion.Group, "authentication.k8s.io", "authorization.k8s.io",
	"coordination.k8s.io", "admissionregistration.k8s.io",
}

// isProtected reports whether no Policy may match a kind. policies/upfront/policy refuses one that names it.
func isProtected(kind schema.GroupKind) bool {
	return kind == contract.SecretKind.GroupKind() || slices.Contains(protectedGroups, kind.Group)
}

// coveredByWildcard is false for the kinds that a Policy could not name either.
func (s Settings) coveredByWildcard(policy *Policy, kind discovery.Kind) bool {
	matchesAll := s.ConstraintsMatchAll && policy.template != nil
	optedIn := matchesAll || slices.Contains(s.ClusterKinds, kind.GroupKind().String())
	return !isProtected(kind.GroupKind()) && (kind.Namespaced || !isKubernetes(kind.Group) || optedIn)
}

func isKubernetes(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}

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
		// No webhook runs it, so check predicts the audit.
		match.AtAdmission = &audit
	} else if spec.Gatekeeper.Audit.Disabled {
		// The audit judges each object as a create.
		audit.Operations = []admissionv1.Operation{admissionv1.Delete}
	}
	return match, errors.Join(writesErr, auditErr)
}
