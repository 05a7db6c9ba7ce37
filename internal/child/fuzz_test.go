package child

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

func FuzzManagedFields(f *testing.F) {
	f.Add(
		`{"f:spec": {"f:ports": {"k:{\"port\":80}": {".": {}, "f:port": {}}}, "f:ips": {"v:\"a\"": {}}}}`,
		`{"ports": [{"port": 80}], "ips": ["a"]}`,
	)
	f.Add(`{"f:metadata": {}, "f:spec": {"k:[": null}}`, `[null, 1]`)
	f.Add(`[]`, `{}`)
	f.Fuzz(func(t *testing.T, fields, specText string) {
		var spec any
		if kjson.Unmarshal([]byte(specText), &spec) != nil {
			spec = specText
		}
		manifest := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
		heldBy := func(manager string) *metav1.PartialObjectMetadata {
			entry := metav1.ManagedFieldsEntry{
				Manager:   manager,
				Operation: metav1.ManagedFieldsOperationApply,
				FieldsV1:  &metav1.FieldsV1{},
			}
			entry.FieldsV1.SetRawBytes([]byte(fields))
			return &metav1.PartialObjectMetadata{
				ObjectMeta: metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{entry}},
			}
		}
		ours, theirs := heldBy(FieldManager), heldBy("other")
		if Current(manifest, theirs) || len(OtherWriters(ours)) > 0 {
			t.Fatal("one manager was taken for another")
		}
		if Current(manifest, ours) && !OtherWriters(theirs).Has("other") {
			t.Fatal("fields that cover a spec do not make their manager a writer")
		}
	})
}
