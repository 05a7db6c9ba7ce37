package kinds_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
)

func TestWritesFollowChangesAlone(t *testing.T) {
	s := runningMonitor(t)
	var pods string
	for i := range 20 {
		pods += pod(fmt.Sprint("p", i), "app: cache")
	}
	s.Apply(pods)
	state := s.Field("workloadmonitor/cache", counts+" {.status.conditions[0].status}")
	s.Eventually(state).Should(Equal("21/21 true True"))
	s.Settle()

	writes := s.Writes()
	s.Run("annotate", "pod/p0", cluster.UnreadyAnnotation+"=true")
	s.Eventually(state).Should(Equal("20/21 true True"))
	s.Settle()
	// The record and the status, which is written twice if the record was late.
	s.Expect(len(writes())).To(BeElementOf(2, 3), "%v", writes())

	writes = s.Writes()
	suite.Restart(t, nil)
	s.ExpectIdlePass("WorkloadMonitor", "workloadmonitor/cache")
	s.Expect(writes()).To(BeEmpty())
}

func TestTheOriginalsRecordsAreTakenOverInPlace(t *testing.T) {
	s := suite.Scope(t)
	identity := s.Field("workloads",
		`{.items[?(@.metadata.name=="pod-a")].metadata.uid} {.items[?(@.metadata.name=="pod-b")].metadata.resourceVersion}`)
	var before string
	suite.Restart(t, func() {
		s.Run("delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "upfront")
		s.Apply(monitor("good", "kind: new, selector: {app: a}") + monitor("refused", "selector: {}") +
			pod("a", "app: a") + pod("b", "app: b") + pod("c", "app: c"))
		s.Apply(workloadRecord("pod-a", "labels: {stale: x}, "+ownedBy(s, "Pod", "a", false)) +
			workloadRecord("pod-b", labelledFor("refused")) + workloadRecord("stray", labelledFor("gone")))
		s.Run("label", "workload/pod-a", "team=shop")
		var err error
		before, err = identity()
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(s.Install(t.Context(), cluster.ConvergeAll...)).To(Succeed())
	})
	s.Eventually(s.Field("workloadmonitor/refused", `{.status.conditions[?(@.type=="Stalled")].message}`)).
		Should(ContainSubstring("spec.selector"))
	s.Eventually(s.Field("workload/pod-a", supplier)).Should(Equal("good new"))
	s.Expect(identity()).To(Equal(before))
	s.Expect(s.Field("workload/pod-a", "{.metadata.labels}")()).
		To(MatchJSON(`{"app": "a", "team": "shop", "workloads.cozystack.io/monitor": "good"}`))

	s.Run("delete", "workloadmonitor/good")
	s.Eventually(s.Field("workloads", names)).Should(Equal("pod-b stray"))
}
