package child

import (
	"bytes"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

var metadataField = fieldpath.FieldNameElement("metadata")

// IsOurEntry reports whether entry records what upfront applied.
func IsOurEntry(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == FieldManager && entry.Operation == metav1.ManagedFieldsOperationApply &&
		entry.Subresource == ""
}

// AppliedByUs reports whether upfront has applied live before.
func AppliedByUs(live metav1.Object) bool {
	return slices.ContainsFunc(live.GetManagedFields(), IsOurEntry)
}

// HasUntrackedFields reports whether live had no managed fields when it was first applied. The API
// server then gives all that it held to a stand-in, whose share no later apply could remove.
func HasUntrackedFields(live metav1.Object) bool {
	return OtherWriters(live).Has("before-first-apply")
}

// FieldsOf returns no fields for an entry that does not parse.
func FieldsOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := fieldpath.NewSet()
	if entry.FieldsV1 == nil || fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) != nil {
		return fieldpath.NewSet()
	}
	return fields
}

// ourFields returns the fields that upfront has applied, and that nobody has changed since.
func ourFields(live metav1.Object) *fieldpath.Set {
	entries := live.GetManagedFields()
	if i := slices.IndexFunc(entries, IsOurEntry); i >= 0 {
		return FieldsOf(entries[i])
	}
	return fieldpath.NewSet()
}

// Holds reports whether upfront has applied the field at a path of names, and nobody has changed it since.
func Holds(live metav1.Object, names ...any) bool {
	return ourFields(live).Has(fieldpath.MakePathOrDie(names...))
}

// OtherWriters names the managers that hold part of live's content. Those that
// only label or annotate it, and `kubectl rollout restart`, are not among them.
func OtherWriters(live metav1.Object) sets.Set[string] {
	writers := sets.New[string]()
	for _, entry := range live.GetManagedFields() {
		if IsOurEntry(entry) || entry.Subresource != "" || entry.Manager == "kubectl-rollout" {
			continue
		}
		if !FieldsOf(entry).RecursiveDifference(fieldpath.NewSet(fieldpath.Path{metadataField})).Empty() {
			writers.Insert(entry.Manager)
		}
	}
	return writers
}

// Reclaim returns a patch that moves the other writers' fields to upfront, so
// that the next apply removes those that it does not want. Apply alone would
// keep them: a changed port would stand twice, under one name.
func Reclaim(live client.Object) (client.Patch, error) {
	writers := OtherWriters(live)
	scratch := &metav1.PartialObjectMetadata{}
	for _, entry := range live.GetManagedFields() {
		// csaupgrade moves only the fields of updates.
		if writers.Has(entry.Manager) && !IsOurEntry(entry) {
			entry.Operation = metav1.ManagedFieldsOperationUpdate
		}
		scratch.ManagedFields = append(scratch.ManagedFields, entry)
	}
	if err := csaupgrade.UpgradeManagedFields(scratch, writers, FieldManager); err != nil {
		return nil, err
	}
	patch, err := json.Marshal(map[string]metav1.ObjectMeta{
		"metadata": {ManagedFields: scratch.ManagedFields, ResourceVersion: live.GetResourceVersion()},
	})
	return client.RawPatch(types.MergePatchType, patch), err
}

// Replacement is manifest as an update of the whole of live, which keeps only others' metadata.
// Apply cannot remove a default that nobody owns, such as rollingUpdate once the strategy is another.
func Replacement(manifest *unstructured.Unstructured, live metav1.Object) *unstructured.Unstructured {
	replacement := manifest.DeepCopy()
	replacement.SetResourceVersion(live.GetResourceVersion())
	replacement.SetLabels(Merge(live.GetLabels(), manifest.GetLabels()))
	replacement.SetAnnotations(Merge(live.GetAnnotations(), manifest.GetAnnotations()))
	replacement.SetFinalizers(live.GetFinalizers())
	return replacement
}
