package policysync

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/webhookconfig"
)

// withoutNarrowed leaves out of manifest the selectors that live has too, perhaps with more requirements. A platform
// may add those to keep webhooks off its own objects, as AKS does, and would add them again after every repair.
func withoutNarrowed(manifest *unstructured.Unstructured, desired, live client.Object) *unstructured.Unstructured {
	manifest = manifest.DeepCopy()
	ours, theirs := selectors(desired), selectors(live)
	webhooks, _ := manifest.Object["webhooks"].([]any)
	for _, item := range webhooks {
		webhook, _ := item.(map[string]any)
		name, _ := webhook["name"].(string)
		for field, selector := range ours[name] {
			if selector != nil && theirs[name][field] != nil && termOf(theirs[name][field]).includes(termOf(selector)) {
				delete(webhook, field)
			}
		}
	}
	return manifest
}

func (t term) includes(other term) bool {
	return !slices.ContainsFunc(other, func(wanted metav1.LabelSelectorRequirement) bool {
		return !slices.ContainsFunc(t, func(r metav1.LabelSelectorRequirement) bool {
			return r.Key == wanted.Key && r.Operator == wanted.Operator && slices.Equal(r.Values, wanted.Values)
		})
	})
}

// selectors returns those of a webhook configuration, by webhook and field.
func selectors(configuration client.Object) map[string]map[string]*metav1.LabelSelector {
	all := map[string]map[string]*metav1.LabelSelector{}
	for _, w := range webhookconfig.Webhooks(configuration) {
		all[w.Name] = map[string]*metav1.LabelSelector{"namespaceSelector": w.NamespaceSelector, "objectSelector": w.ObjectSelector}
	}
	return all
}
