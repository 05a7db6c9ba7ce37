package rehearsal

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/finding"
)

type metadataList = []metav1.PartialObjectMetadata

var owner = child.Owner{
	Object: &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "w", UID: "ours"}},
	Kind:   schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"},
}

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), value)).To(Succeed())
	return value
}

// statefulSet selects the label app=db, and has one container.
func statefulSet(name string, replicas int32) *appsv1.StatefulSet {
	labels := map[string]string{"app": "db"}
	return &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}, Spec: appsv1.StatefulSetSpec{
		Replicas: &replicas,
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "a"}}},
		},
	}}
}

func lines(findings finding.List) []string {
	var all []string
	for _, f := range findings {
		all = append(all, f.String())
	}
	return all
}
