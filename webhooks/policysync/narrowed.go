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
	items, _ := manifest.Object["webhooks"].([]any)
	stored := webhookconfig.Webhooks(live)
	for i, ours := range webhookconfig.Webhooks(desired) {
		j := slices.IndexFunc(stored, func(w webhookconfig.Webhook) bool { return w.Name == ours.Name })
		if j >= 0 && includes(stored[j].NamespaceSelector, ours.NamespaceSelector) {
			delete(items[i].(map[string]any), "namespaceSelector")
		}
		if j >= 0 && includes(stored[j].ObjectSelector, ours.ObjectSelector) {
			delete(items[i].(map[string]any), "objectSelector")
		}
	}
	return manifest
}

// includes reports whether a selector has all the requirements of another.
func includes(selector, other *metav1.LabelSelector) bool {
	if selector == nil || other == nil {
		return false
	}
	return !slices.ContainsFunc(termOf(other), func(wanted metav1.LabelSelectorRequirement) bool {
		return !slices.ContainsFunc(termOf(selector), func(r metav1.LabelSelectorRequirement) bool {
			return r.Key == wanted.Key && r.Operator == wanted.Operator && slices.Equal(r.Values, wanted.Values)
		})
	})
}
