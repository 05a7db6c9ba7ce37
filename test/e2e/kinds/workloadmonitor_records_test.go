package kinds_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
)

func TestAMonitorFollowsItsPods(t *testing.T) {
	t.Parallel()
	s, long := suite.Scope(t), strings.Repeat("z", 253)
	state, records := s.Field("workloadmonitor/m", counts), s.Field("workloads", names)
	s.Apply(monitor("m", "selector: {app: a}, minReplicas: 2"))
	s.Eventually(state).Should(Equal("0/0 false"))
	s.Apply(pod("a", "app: a") + pod("b", "app: b") + pod(long, "app: a"))
	s.Eventually(state).Should(Equal("2/2 true"))
	s.Eventually(records).Should(MatchRegexp(`^pod-a pod-z{240}-[0-9a-f]{8}$`))

	s.Run("annotate", "pod/a", cluster.UnreadyAnnotation+"=true")
	s.Eventually(state).Should(Equal("1/2 false"))
	s.Eventually(s.Field("workload/pod-a", "{.status}")).
		Should(MatchJSON(`{"kind": "", "operational": false, "resources": {}}`))
	s.Run("label", "--overwrite", "pod/a", "app=b")
	s.Run("delete", "pod", long)
	s.Eventually(state).Should(Equal("0/0 false"))
	s.Eventually(records).Should(BeEmpty())

	s.Apply(monitor("m", "selector: {app: b}, minReplicas: 1"))
	s.Eventually(state).Should(Equal("1/2 true"))
	s.Eventually(records).Should(Equal("pod-a pod-b"))
	s.Run("delete", "pod/b", "--cascade=foreground")
	s.Eventually(records).Should(Equal("pod-a"))
}

func TestAServiceGainsItsAddress(t *testing.T) {
	t.Parallel()
	s := runningMonitor(t)
	s.Run("annotate", "service/cache", "kubectl.kubernetes.io/last-applied-configuration-")
	s.Run("patch", "service/cache", "--subresource=status", "-p",
		`{"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}`)
	s.Eventually(s.Field("workload/svc-cache", "{.status}")).
		Should(MatchJSON(`{"kind": "redis", "type": "primary", "operational": true,
		"resources": {"default.ipaddresspool.metallb.io/requests.ipaddresses": "1"}}`))
	s.Run("patch", "service/cache", "-p", `{"spec": {"type": "ClusterIP"}}`)
	s.Eventually(s.Field("workloads", names)).Should(Equal("pod-cache pvc-cache"))
}

func TestRecordsAreRestored(t *testing.T) {
	t.Parallel()
	s := runningMonitor(t)
	record := s.Field("workload/pod-cache", "{.metadata.labels}{.metadata.ownerReferences}{.status}")
	before, err := record()
	s.Expect(err).NotTo(HaveOccurred())
	for _, patch := range []string{
		`{"metadata": {"labels": null, "ownerReferences": null}}`,
		`{"metadata": {"labels": {"app": "x"}}, "status": {"resources": {"cpu": "1e1.5", "gpu": 1}}}`,
	} {
		s.Run("patch", "workload/pod-cache", "--type=merge", "-p", patch)
		s.Eventually(record).Should(Equal(before), patch)
	}
	s.Run("delete", "workload/pod-cache", "--wait=false")
	s.Eventually(record).Should(Equal(before))

	s.Run("label", "workloadmonitor/cache", "workloads.cozystack.io/resource-preset-")
	s.Run("annotate", "pod/cache", "kubevirt.io/cluster-instancetype-name=no label",
		"kubevirt.io/cluster-instanceprofile-name=p")
	s.Eventually(s.Field("workload/pod-cache", "{.metadata.labels}")).Should(MatchJSON(
		`{"app": "cache", "workloads.cozystack.io/monitor": "cache",
  "workloads.cozystack.io/kubevirt-vmi-instance-profile": "p"}`))
}

// It waits for all of upfront to be idle, so it is not parallel.
func TestOverlappingMonitorsDoNotFight(t *testing.T) {
	s := suite.Scope(t)
	s.Apply(pod("a", "app: a, tier: t") + monitor("a", "kind: x, selector: {app: a}") +
		monitor("b", "kind: z, selector: {app: a, tier: t}"))
	s.Eventually(s.Field("workloadmonitors", "{..availableReplicas} {..conditions[*].reason}")).
		Should(Equal("1 1 WorkloadsCurrent WorkloadsCurrent"))
	record := s.Field("workload/pod-a", supplier)
	s.Eventually(record).Should(Equal("b z"))
	s.Settle()
	s.Consistently(s.Writes()).Should(BeEmpty())

	s.Run("delete", "workloadmonitor/b")
	s.Eventually(record).Should(Equal("a x"))
	s.Run("delete", "workloadmonitor/a")
	s.Eventually(s.Field("workloads", names)).Should(BeEmpty())
}

func TestAFailedWriteIsReportedAndRetried(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "quota", "none", "--hard=count/workloads.cozystack.io=0")
	s.Apply(pod("a", "app: a") + monitor("m", "selector: {app: a}"))
	s.Eventually(s.Field("workloadmonitor/m", counts+" {.status.conditions[0].reason}")).
		Should(Equal("1/1 true ApplyFailed"))
	s.Eventually(s.Events).Should(ContainElement(MatchRegexp(`^ApplyFailed: cannot create Workload "pod-a".*quota`)))
	s.Run("delete", "quota", "none")
	s.AwaitReady("workloadmonitor/m")
	s.Expect(s.Field("workloads", names)()).To(Equal("pod-a"))
}
