package child

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), value)).To(Succeed())
	return value
}

// object takes the fields of metadata, in flow style.
func object(t *testing.T, metadata string) *metav1.PartialObjectMetadata {
	t.Helper()
	return parse[metav1.PartialObjectMetadata](t, "metadata: {"+metadata+"}")
}

// entry is one of the managed fields, in flow style.
func entry(manager, operation, fields string) string {
	return "{manager: " + manager + ", operation: " + operation +
		", apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {" + fields + "}}"
}
