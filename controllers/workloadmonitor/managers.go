package workloadmonitor

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/internal/child"
)

// digestManagers is the transform of the records' cache. Of a record's managed fields it keeps two things: an
// empty entry if they prove it upfront's, and the list of managed labels if the record has none yet.
func digestManagers(item any) (any, error) {
	record, isRecord := item.(*v1alpha1.Workload)
	if !isRecord {
		return item, nil
	}
	entries, written := record.ManagedFields, maps.Clone(record.Labels)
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
		metav1.SetMetaDataAnnotation(&record.ObjectMeta, managedLabelsAnnotation, strings.Join(slices.Sorted(maps.Keys(written)), ","))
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
	for part, values := range map[string]map[string]string{"labels": record.Labels, "annotations": record.Annotations} {
		for key := range values {
			if f.hold("metadata", part, key) {
				return true
			}
		}
	}
	return record.Status.Resources != nil && f.holdStatus()
}
