package persistence_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestInstancesPodsAndLabelsFollowTheNodesWhileClaimsStay(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a", "b")
	expectRunningOn := func(nodes ...string) {
		t.Helper()
		s.expectOn(nodes...)
		var pods, entries []string
		for _, node := range nodes {
			pods = append(pods, fmt.Sprintf("%[1]s-0,%[1]s,%s", s.instance(node), s.node(node)))
			entries = append(entries, s.Namespace+"_"+s.instance(node)+"_apps_StatefulSet")
		}
		s.Eventually(s.list("pods", `{range .items[*]}{.metadata.name},{..args[0]},{.spec.nodeName}{" "}{end}`)).
			Should(ConsistOf(pods))
		s.Eventually(s.inventory).Should(ConsistOf(entries))
	}
	s.converge()
	expectRunningOn("a", "b")
	s.addNode("c")
	expectRunningOn("a", "b", "c")

	s.deselect("a")
	s.Run("delete", "node", s.node("b"))
	expectRunningOn("c")

	s.Run("label", "node", s.node("c"), "node.ncr.com/"+s.name+"-")
	s.Run("delete", "statefulset", s.instance("c"))
	expectRunningOn("c")

	s.Run("delete", subject)
	s.Expect(s.pins()).To(BeEmpty())
	s.Expect(s.instances()).To(BeEmpty())
	s.Expect(s.list("pvc", "{.items[*].metadata.name}{..deletionTimestamp}")()).To(ConsistOf(
		"data-"+s.instance("a")+"-0", "data-"+s.instance("b")+"-0", "data-"+s.instance("c")+"-0"))
	s.Expect(s.Events()).To(ContainElement("ApplySuccess: successfully applied"))
}

func TestARetainedInstanceKeepsItsLabelsUntilItGoes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a", "b")
	s.converge()
	s.Run("label", "statefulset", s.instance("a"), "persistence.edge.ncr.com/retain=true")
	s.Run("annotate", "statefulset", s.instance("b"), "persistence.edge.ncr.com/retain=true")
	s.converge(`"on"`, "none")
	s.Expect(s.inventory()).To(BeEmpty())
	s.expectOn("a", "b")

	s.Run("delete", "statefulset", s.instance("a"))
	s.expectOn("b")
	s.Run("delete", subject)
	s.expectOn()
}

func TestARenameMovesInstancesAndLabels(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a")
	s.converge("name: "+s.name, "name: "+s.name+"-old")
	s.Expect(s.pins()).To(HaveLen(2))
	s.Expect(s.Apply(s.manifest())).To(ContainSubstring("[renamed]"))
	s.expectOn("a")
}

func TestNamespacesShareLabels(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a")
	other := &site{suite.Scope(t), s.name}
	s.converge()
	other.converge()
	s.Run("delete", subject)
	other.Consistently(other.pins).Should(HaveLen(2))

	// With volumes under the older name, it wants another value for the same label.
	s.Apply(s.claimOf("a"))
	s.Apply(s.manifest())
	s.Eventually(s.state).Should(Equal("Reconciling UpdateNodeLabelFailed"))
	other.expectOn("a")
	other.Run("delete", subject)
	s.Eventually(s.instances).Should(ConsistOf(s.name + "-" + s.node("a")))
	s.Run("delete", subject)
	s.expectOn()
}

// claimOf is a claim of a node's instance under its older name.
func (s *site) claimOf(node string) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-%[2]s-0, labels: {%[1]s: %[2]s}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`, instanceLabel, s.name+"-"+s.node(node))
}

func TestAnOlderNameThatIsTooLongStallsOnlyItsNode(t *testing.T) {
	t.Parallel()
	const long = "a-node-with-a-very-long-name"
	s := newSite(t, long, "b")
	s.Apply(s.claimOf(long))
	s.Expect(s.Refused(s.manifest())).To(ContainSubstring("cannot name the instance of node %q", s.node(long)))
	s.deselect(long)
	s.Apply(s.manifest())
	s.Run("label", "--overwrite", "node", s.node(long), s.name+"=on")
	s.Eventually(s.state).Should(Equal("Stalled InvalidLabel"))
	s.expectOn("b")
	s.deselect(long)
	s.Eventually(s.state).Should(Equal("Ready ApplySuccess"))
}
