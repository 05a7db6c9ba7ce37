package workloadmonitor

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/internal/child"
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
func adoptable(all monitors, source *sourceObject, stored *v1alpha1.Workload) bool {
	monitorsSource := func(name string) bool {
		return slices.ContainsFunc(all, func(m *storedMonitor) bool {
			return m.name == name && m.selects(source.GetLabels())
		})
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

// trimManagedFields is the transform of the records' cache. Of a record's managed fields it keeps two things: an
// empty entry if they prove it upfront's, and the list of managed labels if the record has none yet.
func trimManagedFields(item any) (any, error) {
	record, isRecord := item.(*v1alpha1.Workload)
	if !isRecord {
		return item, nil
	}
	entries := record.ManagedFields
	written := maps.Clone(record.Labels)
	record.ManagedFields = nil
	for _, entry := range entries {
		fields := managedFields{child.FieldsOf(entry)}
		// An entry without fields has been through here before.
		if entry.Manager == child.FieldManager && (entry.FieldsV1 == nil || fields.holdPartOf(record)) {
			record.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: child.FieldManager}}
		} else if !fields.holdStatus() {
			// Whoever has only labelled the record is not the operator that kept it.
			maps.DeleteFunc(written, func(key, _ string) bool { return fields.hold("metadata", "labels", key) })
		}
	}
	if _, listed := record.Annotations[managedLabelsAnnotation]; !listed {
		metav1.SetMetaDataAnnotation(&record.ObjectMeta, managedLabelsAnnotation, keyList(written))
	}
	return record, nil
}

// managedFields are those that the API server credits to one writer.
type managedFields struct{ set *fieldpath.Set }

func (f managedFields) hold(path ...any) bool { return f.set.Has(fieldpath.MakePathOrDie(path...)) }

// holdStatus looks at the two fields that the schema requires of a status.
func (f managedFields) holdStatus() bool {
	return f.hold("status", "kind") || f.hold("status", "resources")
}

// holdPartOf reports whether record has any of the fields. Whoever creates a copy becomes the
// manager of all that it has, so an entry that is sent along keeps only the fields that were left out.
func (f managedFields) holdPartOf(record *v1alpha1.Workload) bool {
	parts := map[string]map[string]string{"labels": record.Labels, "annotations": record.Annotations}
	for part, values := range parts {
		for key := range values {
			if f.hold("metadata", part, key) {
				return true
			}
		}
	}
	return record.Status.Resources != nil && f.holdStatus()
}
