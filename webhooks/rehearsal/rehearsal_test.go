package rehearsal

import (
	"bytes"
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"upfront.dev/upfront/internal/child"
)

func TestOnlyWhatAnUpdateWouldCreateIsTried(t *testing.T) {
	set := func(replicas int32, image string) *appsv1.StatefulSet {
		set := statefulSet("db", replicas)
		set.Spec.Template.Spec.Containers[0].Image, set.Spec.VolumeClaimTemplates = image, make(
			[]corev1.PersistentVolumeClaim,
			2,
		)
		return set
	}
	stored := []child.Child{{Object: set(2, "a")}}
	for name, test := range map[string]struct {
		before []child.Child
		after  *appsv1.StatefulSet
		trials int
	}{
		"new: itself, a pod and its claims": {nil, set(2, "a"), 4},
		"changed: itself and a pod":         {stored, set(2, "b"), 2},
		"scaled up: itself and a pod":       {stored, set(3, "a"), 2},
		"scaled down: itself":               {stored, set(1, "a"), 1},
		"unchanged":                         {stored, set(2, "a"), 0},
	} {
		r := &rehearsal{Plan: Plan{Before: test.before}}
		NewWithT(t).Expect(r.childTrials(child.Child{Object: test.after})).To(HaveLen(test.trials), name)
	}
}

func TestAnOwnerOfAKindThatIsJustInstalledRefusesNothing(t *testing.T) {
	g, manifest := NewWithT(t), &unstructured.Unstructured{}
	manifest.SetOwnerReferences([]metav1.OwnerReference{{Kind: "Widget", BlockOwnerDeletion: new(true)}})
	unmapped := func(
		_ context.Context, _ client.WithWatch, _ client.Object, patch client.Patch, _ ...client.PatchOption,
	) error {
		if body, _ := patch.Data(nil); bytes.Contains(body, []byte("blockOwnerDeletion")) {
			return apierrors.NewForbidden(schema.GroupResource{}, "a", errors.New("cannot find RESTMapping for Kind Widget"))
		}
		return nil
	}
	r := &rehearsal{client: dryRun{interceptor.NewClient(nil, interceptor.Funcs{Patch: unmapped})}}
	g.Expect(r.apply(t.Context(), manifest)).Error().NotTo(HaveOccurred())
	g.Expect(manifest.GetOwnerReferences()[0].BlockOwnerDeletion).To(HaveValue(BeTrue()))
}
