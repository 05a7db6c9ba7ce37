package workloadmonitor

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
)

// adoptedAnnotation holds the UID of a record that upfront has adopted. A copy has another UID.
const adoptedAnnotation = "upfront.dev/adopted"

// isOurs reports whether there is proof that upfront made or adopted a cached record. Only such a record is deleted.
// The cache keeps managed fields only where they are that proof.
func isOurs(record *v1alpha1.Workload) bool {
	return len(record.ManagedFields) > 0 || record.Annotations[adoptedAnnotation] == string(record.UID)
}

// adoptable reports whether a Workload that has the name of source's record is that record: an earlier operator's, or
// one from a backup. It must name the source or a monitor of it as an owner or, if it has no owner, in its label.
func adoptable(all monitors, source *origin, stored *v1alpha1.Workload) bool {
	monitorsSource := func(name string) bool {
		return slices.ContainsFunc(all, func(m *storedMonitor) bool { return m.name == name && m.selects(source.GetLabels()) })
	}
	related := func(owner metav1.OwnerReference) bool {
		kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
		return source.hasNameOf(owner) || (kind == monitorKind.GroupKind() && monitorsSource(owner.Name))
	}
	if len(stored.OwnerReferences) == 0 {
		return monitorsSource(stored.Labels[monitorLabel])
	}
	if controller := metav1.GetControllerOfNoCopy(stored); controller != nil {
		return related(*controller)
	}
	return slices.ContainsFunc(stored.OwnerReferences, related)
}
