package rehearsal

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// RunObject dry-runs the creation of an object as its author has written it, such as a Pod or a claim.
func RunObject(ctx context.Context, server Client, object *unstructured.Unstructured) (finding.List, error) {
	itself := subject{label: "it", locate: func(field fieldpath.Path) fieldpath.Path {
		if len(field) == 0 {
			return fieldpath.New("spec")
		}
		return field.Existing(object.Object)
	}}
	if object.GroupVersionKind() != podKind {
		return itself.explain(dryRun{server}.Create(ctx, object.DeepCopy()))
	}
	pod := &corev1.Pod{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, pod); err != nil {
		return nil, err
	}
	unexpected := func(schema.GroupVersionKind, string) bool { return false }
	findings, _, err := podTrial{client: dryRun{server}, subject: itself, expected: unexpected}.run(ctx, pod)
	return findings, err
}
