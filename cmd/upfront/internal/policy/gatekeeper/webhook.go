package gatekeeper

import (
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/manifest"
)

const (
	webhookName      = "validation.gatekeeper.sh"
	ignoreLabel      = "admission.gatekeeper.sh/ignore"
	defaultNamespace = "gatekeeper-system"
)

// webhook is the one by which the API server has Gatekeeper judge writes.
type webhook struct {
	admissionregistrationv1.ValidatingWebhook

	// object is its configuration, or nil if the inputs have none.
	object *manifest.Object
}

// defaultWebhook is that of Gatekeeper's manifests and chart, as far as it bears on a Policy.
func defaultWebhook() (w webhook) {
	all, resources := []string{"*"}, []string{"*", "services/status"}
	w.FailurePolicy = new(admissionregistrationv1.Ignore)
	w.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: ignoreLabel, Operator: metav1.LabelSelectorOpDoesNotExist},
		{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{defaultNamespace}},
	}}
	w.Rules = []admissionregistrationv1.RuleWithOperations{{
		Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create, admissionregistrationv1.Update},
		Rule:       admissionregistrationv1.Rule{APIGroups: all, APIVersions: all, Resources: resources},
	}}
	return w
}

func (w *webhook) isDefault() bool { return w.object == nil }

// read takes Gatekeeper's webhook from a configuration, if that has it.
func (w *webhook) read(object *manifest.Object) (warnings []string, _ error) {
	configuration, err := decode[admissionregistrationv1.ValidatingWebhookConfiguration](object)
	for _, candidate := range configuration.Webhooks {
		switch {
		case !strings.HasSuffix(candidate.Name, webhookName):
		case err != nil:
			return nil, err
		case w.isDefault():
			w.ValidatingWebhook, w.object = candidate, object
		default:
			warnings = append(warnings,
				"its webhook "+candidate.Name+" is passed over, since the Policies follow the first in "+w.object.GetName())
		}
	}
	return warnings, nil
}

// failurePolicy is Fail for a webhook that names none, as the API server has it.
func (w *webhook) failurePolicy() v1alpha1.FailurePolicy {
	return v1alpha1.FailurePolicy(ptr.Deref(w.FailurePolicy, admissionregistrationv1.Fail))
}

func isIgnoreLabel(r metav1.LabelSelectorRequirement) bool {
	return r.Key == ignoreLabel && r.Operator == metav1.LabelSelectorOpDoesNotExist
}

func (w *webhook) readsIgnoreLabel() bool {
	return w.NamespaceSelector != nil && slices.ContainsFunc(w.NamespaceSelector.MatchExpressions, isIgnoreLabel)
}

// ignored returns the namespaces that the label exempts.
func (w *webhook) ignored(namespaces map[string]labels.Set) (names []string) {
	for name, set := range namespaces {
		if set.Has(ignoreLabel) && w.readsIgnoreLabel() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// copySelectors gives a Policy the webhook's selectors. The ignore label becomes a list of names: Gatekeeper lets only
// chosen namespaces have it, and once Gatekeeper has gone, whoever may label a namespace could escape by it.
func (w *webhook) copySelectors(webhookSpec *v1alpha1.GatekeeperWebhook, namespaces map[string]labels.Set) {
	webhookSpec.ExcludedNamespaces = w.ignored(namespaces)
	webhookSpec.ObjectSelector = nilIfEmpty(w.ObjectSelector)
	if w.NamespaceSelector == nil {
		return
	}
	rest := &metav1.LabelSelector{MatchLabels: w.NamespaceSelector.MatchLabels}
	for _, r := range w.NamespaceSelector.MatchExpressions {
		if r.Key == corev1.LabelMetadataName && r.Operator == metav1.LabelSelectorOpNotIn {
			webhookSpec.ExcludedNamespaces = append(webhookSpec.ExcludedNamespaces, r.Values...)
		} else if !isIgnoreLabel(r) {
			rest.MatchExpressions = append(rest.MatchExpressions, r)
		}
	}
	webhookSpec.NamespaceSelector = nilIfEmpty(rest)
}

func nilIfEmpty(selector *metav1.LabelSelector) *metav1.LabelSelector {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return nil
	}
	return selector
}
