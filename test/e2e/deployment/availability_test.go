package deployment_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func TestADefaultInstall(t *testing.T) {
	// They share the cluster. The first installs upfront, and each but the last leaves one replica running.
	runInOrder(t, newCluster(t), []subtest{
		{"keeps its key as long as any replica lasts", expectTheKeyToLast},
		{"converges nothing that only the mutating webhook has seen", expectNoStampWithoutValidation},
		{"fails no request in a rolling restart, and replaces a killed leader", expectSeamlessRestarts},
		{"blocks only new specs of guarded kinds in an outage", expectAnOutageToBlockOnlyNewSpecs},
	})
}

func expectSeamlessRestarts(s *e2e.Scope) {
	replicas := []*cluster.Replica{s.Upfront, startReplica(s)}

	stop := applies(s)
	for i, old := range replicas {
		replicas[i] = startReplica(s)
		old.Terminate()
	}
	stop()

	replicas[s.AwaitLeader(replicas)].Kill()
	s.Expect(s.AwaitWebhooks(s.T.Context())).To(Succeed())
	s.Apply(db("after", base))
	s.AwaitReady("gts/after")

	expectADrainWhenTheLeaseIsLost(s, replicas[s.AwaitLeader(replicas)])
}

func expectADrainWhenTheLeaseIsLost(s *e2e.Scope, leader *cluster.Replica) {
	s.Upfront = startReplica(s)
	stop := applies(s)
	// The holder is a stranger, so that any write of a child is the old leader's.
	s.In(s.T, cluster.Namespace).
		Run("patch", "lease/upfront", "--type=merge", "-p",
			`{"spec": {"holderIdentity": "another", "leaseDurationSeconds": 3600}}`)
	s.Eventually(leader.Check).WithArguments(s.T.Context(), "running").ShouldNot(Succeed())

	s.Expect(s.Call(leader, s.WebhookPath("/validate", "greptime.io"), faultyReview)).
		To(HaveHTTPBody(ContainSubstring("[port-clash]")))

	s.Apply(db("unled", base))
	s.Eventually(leader.Running).Should(BeFalse())
	stop()
	s.Expect(s.Run("get", "statefulsets", "-o", "name")).NotTo(ContainSubstring("unled"))
	s.Run("delete", "lease/upfront", "--namespace", cluster.Namespace)
	s.AwaitReady("gts/unled")
}

func expectAnOutageToBlockOnlyNewSpecs(s *e2e.Scope) {
	s.Apply(db("held", base) + "---\n" + db("other", base))
	s.AwaitReady("gts/held")
	s.AwaitReady("gts/other")
	guarded := s.In(s.T, "default")
	guarded.Apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: held, finalizers: [example.com/hold]}")
	s.Apply(configMapPolicy)
	s.Run("wait", "--for=condition=InForce", "policy/configmaps")
	s.Upfront.Kill()

	s.Eventually(func() error {
		_, err := guarded.Try("", "create", "configmap", "new", "--dry-run=server")
		return err
	}).Should(MatchError(ContainSubstring("failed calling webhook")))
	guarded.Run("patch", "configmap/held", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)
	s.Run("create", "configmap", "unmatched")

	for _, manifest := range []string{db("new", base), db("held", base+", httpPort: 80")} {
		_, err := s.Try(manifest, "apply", "-f", "-")
		s.Expect(err).To(MatchError(ContainSubstring("failed calling webhook")))
	}
	_, err := s.Try("", "patch", "gts/held", "--type=merge", "-p",
		`{"metadata": {"finalizers": null}, "spec": {"httpPort": 80}}`)
	s.Expect(err).To(MatchError(ContainSubstring("failed calling webhook")))

	s.Run("run", "pod", "--image=a")
	s.Run("create", "secret", "generic", "secret")
	s.Apply("apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: lease}")
	s.Run("delete", "gts/held", "--wait=false")
	s.Run("patch", "gts/held", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)
	s.Expect(s.Field("gts", "{.items[*].metadata.name}")()).To(Equal("other"))
}

func expectNoStampWithoutValidation(s *e2e.Scope) {
	s.Run("delete", "validatingwebhookconfiguration/upfront")
	faulty := db("db", base+", logging: {filters: [a=loud]}")
	s.Eventually(func() (string, error) {
		return s.Try(faulty, "apply", "--dry-run=server", "-f", "-", "-o", "jsonpath={.metadata.annotations}")
	}).ShouldNot(ContainSubstring("upfront.dev/admitted"))
	s.Apply(faulty)
	reason := s.Field("gts/db", `{.status.conditions[?(@.type=="Ready")].reason}`)
	s.Eventually(reason).Should(Equal("ResubmitFailed"))

	s.Expect(s.Install(s.T.Context())).To(Succeed())
	s.Eventually(reason).Should(Equal("NotAdmitted"))
	s.Expect(s.Field("statefulsets", "{.items}")()).To(Equal("[]"))
}
