package kinds_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOthersLabelsStayAndTheSourcesOldOnesGo(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(pod("a", "app: a, old: x") + monitor("m", "selector: {app: a}"))
	labels := s.Field("workload/pod-a", "{.metadata.labels}")
	s.Eventually(labels).Should(ContainSubstring("old"))
	s.Run("label", "workload/pod-a", "team=shop")
	s.Run("label", "pod/a", "old-")
	s.Eventually(labels).ShouldNot(ContainSubstring("old"))
	s.Expect(labels()).To(MatchJSON(`{"app": "a", "team": "shop", "workloads.cozystack.io/monitor": "m"}`))
	s.AwaitReady("workloadmonitor/m")
}

const defaultsPolicy = `
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: %[1]s}
spec:
  mode: enforce
  match: {kinds: [{apiVersion: cozystack.io/v1alpha1, kind: Workload}], namespaces: [%[1]s]}
  modules:
    policy.rego: |
      package p
      defaults contains {"path": ["metadata", "labels", "team"], "value": "shop"}
      defaults contains {"path": ["status", "resources", "licences"], "value": "1"}
`

func TestWhatAdmissionAddsToARecordKeepsNoMonitorPending(t *testing.T) {
	s := suite.Scope(t)
	s.Apply(fmt.Sprintf(defaultsPolicy, s.Namespace))
	defer s.Run("delete", "policy", s.Namespace)
	s.Eventually(func() (string, error) {
		return s.Try("{apiVersion: cozystack.io/v1alpha1, kind: Workload, metadata: {name: probe}, status: {kind: a, "+
			"resources: {}}}",
			"create", "--dry-run=server", "-o", "yaml", "-f", "-")
	}).Should(ContainSubstring("team: shop"))

	s.Apply(pod("a", "app: a") + monitor("m", "selector: {app: a}"))
	record := s.Field("workload/pod-a", "{.metadata.labels.team} {.status.resources} {.status.operational}")
	s.Eventually(record).Should(Equal(`shop {"licences":"1"} true`))
	s.AwaitReady("workloadmonitor/m")
	s.ExpectIdlePass("WorkloadMonitor", "workloadmonitor/m")

	s.Run("patch", "workload/pod-a", "--type=merge", "-p", `{"status": {"resources": {"cpu": "9"}}}`)
	s.Eventually(record).Should(Equal(`shop {"licences":"1"} true`))
}
