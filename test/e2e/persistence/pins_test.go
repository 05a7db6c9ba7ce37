package persistence_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// following is the site's manifest for those of nodes' nodes whose pin of other passes the operator.
func (s *site) following(nodes, other *site, operator string) string {
	return s.manifest(fmt.Sprintf("{key: %s, ", s.name),
		fmt.Sprintf("{key: node.ncr.com/%s, operator: %s}, {key: %s, ", other.name, operator, nodes.name))
}

func (s *site) store(manifest string) {
	s.T.Helper()
	s.Eventually(func() (string, error) { return s.Try(manifest, "apply", "-f", "-") }).ShouldNot(BeEmpty())
}

func TestOneResourceMayFollowAnothersPinsButNoCycleMayClose(t *testing.T) {
	t.Parallel()
	a, b, c := newSite(t, "n"), newSite(t), newSite(t)
	a.converge()
	b.Apply(b.following(a, a, "Exists"))
	c.Apply(c.following(a, b, "Exists"))
	c.Eventually(c.instances).Should(HaveLen(1))
	a.Expect(a.Refused(a.following(a, c, "DoesNotExist"))).To(And(
		ContainSubstring("spec.nodeSelectorTerms[0].matchExpressions[0].key"), ContainSubstring("[term-cycle]"),
		Not(ContainSubstring("name-taken"))))
}

func TestAStoredCycleStallsAndKeepsItsInstancesUntilItIsBroken(t *testing.T) {
	a, b := newSite(t, "n"), newSite(t)
	a.Apply(a.following(a, b, "DoesNotExist"))
	a.expectOn("n")
	instance := a.Field("statefulsets", "{.items[*].metadata.uid}")
	before, err := instance()
	a.Expect(err).NotTo(HaveOccurred())

	restore := b.SkipValidation()
	b.store(b.following(a, a, "Exists"))
	restore()
	a.Eventually(a.state).Should(Equal("Stalled SelectionCycle"))
	b.Eventually(b.state).Should(Equal("Stalled SelectionCycle"))
	a.Consistently(a.Writes()).ShouldNot(ContainElement(MatchRegexp("/(nodes|statefulsets)/")))
	a.expectOn("n")

	b.Run("delete", subject)
	a.Eventually(a.state).Should(Equal("Ready ApplySuccess"))
	a.Expect(instance()).To(Equal(before))
}

func TestAResourceThatWasNeverAdmittedKeepsNoPins(t *testing.T) {
	s := newSite(t, "a")
	s.converge()
	namesake := &site{suite.Scope(t), s.name}
	restore := s.SkipAdmission()
	namesake.store(namesake.manifest("containers:", "restartPolicy: Never\n          containers:"))
	restore()
	namesake.Eventually(namesake.state).Should(Equal("Stalled NotAdmitted"))
	s.Run("delete", subject)
	s.Eventually(s.pins).Should(BeEmpty())
}

func TestPinsGoWithTheInstanceOfAResourceThatWasNeverAdmitted(t *testing.T) {
	s := newSite(t, "a")
	restore := s.SkipAdmission()
	s.store(s.manifest("containers:", "restartPolicy: Never\n          containers:"))
	restore()
	s.Eventually(s.state).Should(Equal("Stalled NotAdmitted"))
	uid := s.Run("get", subject, "-o", "jsonpath={.metadata.uid}")
	s.Apply(stranger(s.instance("a"),
		"{apiVersion: edge.ncr.com/v1alpha1, kind: Persistence, name: p, controller: true, uid: "+uid+"}"))
	pins := strings.Fields(fmt.Sprintf("node.ncr.com/%[1]s=%[2]s edge.node.com/%[1]s=%[2]s", s.name, s.instance("a")))
	s.Run(append([]string{"label", "node", s.node("a")}, pins...)...)
	s.Settle()
	s.expectOn("a")

	s.Run("delete", subject)
	s.expectOn()
}
