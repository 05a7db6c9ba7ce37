package lifecycle_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const tolerant = "tolerations: [{key: backed-up, operator: Exists}]"

// backUpAndDelete returns the resource and its children as they were.
func (s subject) backUpAndDelete() (resource *unstructured.Unstructured, children []*unstructured.Unstructured) {
	s.T.Helper()
	s.converge("POD", tolerant)
	resource, children = s.list(s.kind.name)[0], s.list(childTypes)
	s.Run("delete", s.object)
	s.Eventually(func() []*unstructured.Unstructured { return s.list(everything + ",pods") }).Should(BeEmpty())
	return resource, children
}

// expectOwnedAgain checks that the children follow a spec that drops a field, and go with the resource.
func (s subject) expectOwnedAgain() {
	s.T.Helper()
	s.converge()
	for _, workload := range s.list("statefulsets,daemonsets") {
		s.Expect(workload.Object).
			To(HaveKeyWithValue("spec", HaveKeyWithValue("template", HaveKeyWithValue("spec", Not(HaveKey("tolerations"))))))
	}
	s.Run("delete", s.object)
	s.Eventually(s.identities(childTypes)).Should(BeEmpty())
}

func TestRestoredChildrenAreAdoptedInPlace(t *testing.T) {
	t.Parallel()
	for name, managers := range map[string]func(s subject, exported *unstructured.Unstructured) string{
		"managed fields sent": subject.create,
		"managed fields left out": func(s subject, exported *unstructured.Unstructured) string {
			exported.SetManagedFields(nil)
			return s.create(exported)
		},
		"managed fields cleared": func(s subject, exported *unstructured.Unstructured) string {
			created := s.create(exported)
			s.Run("patch", exported.GetKind(), exported.GetName(), "--type=merge", "-p", `{"metadata": {"managedFields": [{}]}}`)
			return created
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forEach(t, allKinds, func(s subject) {
				resource, children := s.backUpAndDelete()
				var restored []string
				for _, child := range children {
					disown(child)
					restored = append(restored, managers(s, child))
				}
				s.create(resource)
				s.AwaitReady(s.object)
				s.Expect(s.identities(childTypes)()).To(Equal(restored))
				s.expectOwnedAgain()
			})
		})
	}
}

// The garbage collector takes such children, except for cluster-scoped ones, to which Kappital gave an owner too.
func TestARestoreWithStaleOwnerReferencesConverges(t *testing.T) {
	t.Parallel()
	forEach(t, allKinds, func(s subject) {
		resource, children := s.backUpAndDelete()
		for _, child := range children {
			child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(resource, resource.GroupVersionKind())})
			s.create(child)
		}
		s.create(resource)
		s.AwaitReady(s.object)
		s.Expect(s.identities(childTypes)()).To(HaveLen(len(children)))
		s.expectOwnedAgain()
	})
}
