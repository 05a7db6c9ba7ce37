package persistence

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
)

// cached is a cache with one object.
type cached struct {
	client.Reader

	object *unstructured.Unstructured
}

func (c cached) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	list.(*unstructured.UnstructuredList).Items = []unstructured.Unstructured{*c.object}
	return nil
}

func TestAResourceIsDecodedOnceForEachVersion(t *testing.T) {
	g := NewWithT(t)
	object := parse[unstructured.Unstructured](t, `{apiVersion: edge.ncr.com/v1alpha1, kind: Persistence,
  metadata: {name: a, namespace: shop, uid: a, resourceVersion: "1"}, spec: {statefulSet: {metadata: {name: a}}}}`)
	resources := lister{cache: cached{object: object}, key: keyring.Generate()}
	g.Expect(resources.active(t.Context())).To(BeEmpty(), "it has no stamp")

	object.SetAnnotations(map[string]string{stamp.Annotation: stamp.For(resources.key, object)})
	object.SetResourceVersion("2")
	admitted, err := resources.active(t.Context())
	g.Expect(admitted, err).To(HaveLen(1))
	g.Expect(resources.active(t.Context())).To(ConsistOf(BeIdenticalTo(admitted[0])))

	object.SetDeletionTimestamp(new(metav1.Now()))
	object.SetResourceVersion("3")
	g.Expect(resources.active(t.Context())).To(BeEmpty())
	g.Expect(resources.known).To(HaveLen(1), "earlier versions are forgotten")
}
