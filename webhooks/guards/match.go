package guards

import (
	"cmp"
	"errors"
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

// NamespaceSelector is as much of a match's choice of namespaces as a selector can say. Patterns and the exempt ones are left out.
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
	match = pipeline.Match{InNamespaces: written.Namespaces, NotInNamespaces: slices.Concat(written.ExcludedNamespaces, exempt), Names: written.Names}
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
	v1alpha1.GroupVersion.Group, "authentication.k8s.io", "authorization.k8s.io", "coordination.k8s.io", "admissionregistration.k8s.io",
}

// IsProtected reports whether no Policy may match a kind. policies/upfront/policy refuses one that names it.
func IsProtected(kind schema.GroupKind) bool {
	return kind == contract.SecretKind.GroupKind() || slices.Contains(protectedGroups, kind.Group)
}

// coveredByWildcard is false for the kinds that a Policy could not name either.
func (s Settings) coveredByWildcard(policy *Policy, kind discovery.Kind) bool {
	optedIn := slices.Contains(s.ClusterKinds, kind.GroupKind().String()) || (s.ConstraintsMatchAll && policy.template != nil)
	return !IsProtected(kind.GroupKind()) && (kind.Namespaced || !isKubernetes(kind.Group) || optedIn)
}

func isKubernetes(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}
