package lifecycle_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// copyChildren copies each child whole, but for its name and what edit changes.
func (s subject) copyChildren(
	suffix string, edit func(*unstructured.Unstructured), children []*unstructured.Unstructured,
) (copies []string) {
	s.T.Helper()
	for _, child := range children {
		child = child.DeepCopy()
		child.SetName(child.GetName() + suffix)
		edit(child)
		copies = append(copies, s.create(child))
	}
	return copies
}

func disown(object *unstructured.Unstructured) { object.SetOwnerReferences(nil) }

func TestCopiesOfChildrenAreNeverDeleted(t *testing.T) {
	t.Parallel()
	forEach(t, allKinds, func(s subject) {
		s.converge()
		children := s.list(childTypes)
		unowned := s.copyChildren("-whole", disown, children)
		unowned = append(unowned, s.copyChildren("-labels", func(object *unstructured.Unstructured) {
			disown(object)
			object.SetAnnotations(nil)
			object.SetManagedFields(nil)
		}, children)...)
		// These go with the resource, but only because the garbage collector takes them.
		owned := s.copyChildren("-owned", func(*unstructured.Unstructured) {}, children)

		s.converge("POD", "tolerations: [{key: a, operator: Exists}]")
		s.Expect(s.identities(childTypes)()).To(And(ContainElements(unowned), ContainElements(owned)))
		s.Run("delete", s.object)
		for _, child := range children {
			s.Eventually(s.identities(childTypes)).ShouldNot(ContainElement(identity(child)))
		}
		s.Expect(s.identities(childTypes)()).To(ContainElements(unowned))
	})
}

func TestAPackageStillOwnsWhatWasAppliedWithoutItsUID(t *testing.T) {
	s := newSubject(t, servicePackage)
	s.converge()
	suite.Restart(t, func() {
		s.Run("annotate", childTypes, "-l", "core.kappital.io/package="+s.name, "upfront.dev/owner-uid-")
		s.Run("delete", s.object, "--wait=false")
	})
	s.Run("wait", "--for=delete", s.object, "--timeout=2m")
	s.Expect(s.identities(childTypes)()).To(BeEmpty())
}
