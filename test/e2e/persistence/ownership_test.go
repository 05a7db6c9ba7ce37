package persistence_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func stranger(name, owners string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: %s, ownerReferences: [%s]}
spec:
  replicas: 0
  selector: {matchLabels: {app: theirs}}
  template: {metadata: {labels: {app: theirs}}, spec: {containers: [{name: a, image: theirs}]}}
`, name, owners)
}

func TestAStrangerIsNeitherTakenNorDeletedAndHoldsUpNoOtherNode(t *testing.T) {
	t.Parallel()
	s := newSite(t, "b", "c")
	s.Apply(stranger(s.instance("a"), ""))
	s.Apply(s.manifest())
	s.addNode("a")
	s.Eventually(s.state).Should(Equal("Reconciling ApplyFailed"))
	// The fault is not the update's.
	s.Apply(s.manifest("db:1", "db:2"))
	s.deselect("c")
	s.expectOn("a", "b")

	s.deselect("a")
	s.Eventually(s.state).Should(Equal("Ready ApplySuccess"))
	s.Expect(s.pins()).To(HaveLen(2))
	s.Run("delete", subject)
	s.Expect(s.list("statefulsets", "{..image} {..ownerReferences}")()).To(ConsistOf("theirs"))
}

func TestAnotherOperatorsInstancesStallTheResource(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a")
	s.converge()
	uid := s.Run("get", subject, "-o", "jsonpath={.metadata.uid}")
	s.Apply(
		stranger("theirs", "{apiVersion: edge.ncr.com/v1alpha1, kind: Persistence, name: p, controller: true, uid: "+uid+"}"),
	)
	s.Eventually(s.state).Should(Equal("Stalled ForeignInstances"))

	s.addNode("b")
	s.deselect("a")
	s.Consistently(s.instances).Should(ConsistOf("theirs", s.instance("a")))
	s.Expect(s.pins()).To(HaveEach(HavePrefix(s.node("a"))))

	s.Run("delete", "statefulset", "theirs")
	s.expectOn("b")
}

func TestAStoredBadTermStallsAndChangesNothing(t *testing.T) {
	s := newSite(t, "a")
	s.converge()
	// The spec is stored as it would be before upfront came.
	restore := s.SkipAdmission()
	s.store(s.manifest("operator: In", "operator: Equals"))
	restore()
	s.Eventually(s.state).Should(HavePrefix("Stalled"))
	s.expectOn("a")
}

func TestAnInstanceStaysUntilItsReplacementIsApplied(t *testing.T) {
	t.Parallel()
	const long = "a-node-with-a-very-long-name"
	s := newSite(t, long)
	s.converge()
	s.Apply(s.claimOf(long))
	s.addNode("b")
	s.Eventually(s.state).Should(Equal("Stalled InvalidLabel"))
	s.expectOn(long, "b")
	s.Expect(s.inventory()).To(HaveLen(2))
}
