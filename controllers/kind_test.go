package controllers

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/api/edge/v1alpha1"
	"upfront.dev/upfront/internal/child"
)

func TestPreviewDecodesAndRenders(t *testing.T) {
	g := NewWithT(t)
	render := func(p *v1alpha1.Persistence) ([]child.Child, error) { return []child.Child{{Object: p}}, nil }
	kind := Kind[*v1alpha1.Persistence]{RenderPreview: render}
	owner, children, err := kind.Preview(parse[unstructured.Unstructured](t, "{kind: A, metadata: {name: a}}"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(owner.Object.GetName()).To(Equal("a"))
	g.Expect(children).To(HaveLen(1))
	_, _, err = kind.Preview(parse[unstructured.Unstructured](t, "{kind: A, spec: 1}"))
	g.Expect(err).To(MatchError(ContainSubstring("does not fit")))
}

func TestOnlyAChangeOfStatusIsPutOff(t *testing.T) {
	for metadata, wantAtOnce := range map[string]int{
		"resourceVersion: '2'": 0, "generation: 2": 1, "uid: b": 1,
		"labels: {a: b}": 1, "annotations: {a: b}": 1, "finalizers: [a]": 1,
	} {
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		change := event.UpdateEvent{
			ObjectOld: &metav1.PartialObjectMetadata{},
			ObjectNew: parse[metav1.PartialObjectMetadata](t, "metadata: {"+metadata+"}"),
		}
		(&enqueueResource{statusDelay: time.Hour}).Update(t.Context(), change, queue)
		NewWithT(t).Expect(queue.Len()).To(Equal(wantAtOnce), metadata)
		queue.ShutDown()
	}
}
