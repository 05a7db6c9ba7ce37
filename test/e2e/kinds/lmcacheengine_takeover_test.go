package kinds_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

// withoutAdmission removes the webhook configurations while store runs. Its test must not be parallel.
func withoutAdmission(s *e2e.Scope, store func()) {
	s.T.Helper()
	const configurations = "mutatingwebhookconfigurations,validatingwebhookconfigurations"
	probe := func() string {
		output, _ := s.Try(namedEngine("probe", "server: {chunkSize: 0}"), "create", "-f", "-", "--dry-run=server")
		defaulted, _ := s.Try(namedEngine("probe", ""), "create", "-f", "-", "--dry-run=server", "-o",
			"jsonpath={.spec.gpuVendor}")
		return output + defaulted
	}
	saved := s.Run("get", configurations, "upfront", "-o", "yaml")
	s.Run("delete", configurations, "upfront")
	defer func() {
		_, err := s.Try(saved, "create", "-f", "-")
		s.Expect(err).NotTo(HaveOccurred())
		s.Eventually(probe).Should(And(ContainSubstring("[server-counts]"), HaveSuffix("nvidia")))
	}()
	s.Eventually(probe).Should(HaveSuffix("created (server dry run)"))
	store()
}

// originalsChildren are as an early release made them, but with one more label in the selector.
const originalsChildren = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kv, %[2]s}
spec:
  selector: {matchLabels: {%[1]s, tier: old}}
  template:
    metadata: {labels: {%[1]s, tier: old}}
    spec:
      hostIPC: true
      nodeSelector: {nvidia.com/gpu.present: "true"}
      containers:
        - name: lmcache
          image: lmcache/vllm-openai:latest
          env: [{name: OBSOLETE, value: x}]
          ports: [{name: server, containerPort: 6555}]
---
apiVersion: v1
kind: Service
metadata: {name: kv, %[2]s}
spec: {selector: {%[1]s}, ports: [{name: server, port: 6555}]}
---
apiVersion: v1
kind: Service
metadata: {name: kv-metrics, %[2]s}
spec: {clusterIP: None, selector: {%[1]s}, ports: [{name: metrics, port: 9090}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kv-connection, %[2]s}
data: {kv-transfer-config.json: "{}"}
`

func createOriginalsChildren(s *e2e.Scope, owners string) (identities string) {
	s.T.Helper()
	const labels = "app.kubernetes.io/name: lmcache, app.kubernetes.io/instance: kv, app.kubernetes.io/managed-by: " +
		"lmcache-operator"
	metadata := fmt.Sprintf("labels: {%s}, ownerReferences: [%s]", labels, owners)
	_, err := s.Try(fmt.Sprintf(originalsChildren, labels, metadata), "create", "-f", "-", "--field-manager=manager")
	s.Expect(err).NotTo(HaveOccurred())
	return childIdentities(s)
}

func childIdentities(s *e2e.Scope) string {
	return s.Run("get", engineChildren, "-l", "app.kubernetes.io/instance=kv", "-o",
		"jsonpath={.items[*].metadata.uid} {.items[*].spec.clusterIP}")
}

func expectAdopted(s *e2e.Scope, identities string) {
	s.T.Helper()
	s.AwaitReady("lmc/kv")
	s.Expect(childIdentities(s)).To(Equal(identities))
	s.Expect(s.Field("daemonset/kv", "{.spec.selector.matchLabels.tier} {..containerPort}{..hostIPC}")()).
		To(Equal("old 5555 8080 9090"))
	s.Expect(s.Field("daemonset/kv", "{..env}")()).NotTo(ContainSubstring("OBSOLETE"))
	s.Expect(s.Field("services", "{..targetPort} {..ownerReferences[*].name}")()).To(Equal("5555 8080 8080 kv kv"))

	s.Apply(engine("logLevel: DEBUG"))
	s.AwaitReady("lmc/kv")
	s.Expect(s.Field("pods", "{.items[*].metadata.labels.tier} {..env[0].value}")()).
		To(Equal("old old old DEBUG DEBUG DEBUG"))
}

func TestTheOriginalsEngineIsTakenOver(t *testing.T) {
	s := suite.Scope(t)
	var identities string
	withoutAdmission(s, func() {
		s.Apply(namedEngine("kv, finalizers: [lmcache.ai/cleanup]", ""))
		owner := now(
			s, s.Field("lmc/kv", "apiVersion: {.apiVersion}, kind: {.kind}, name: kv, uid: {.metadata.uid}, controller: true"),
		)
		identities = createOriginalsChildren(s, "{"+owner+"}")
	})
	// A change of a child ends the back-off, which has grown to a minute while there were no webhooks.
	s.Run("annotate", "service/kv", e2e.NudgeAnnotation+"=now")
	s.Eventually(s.Field("lmc/kv", "{.metadata.finalizers}")).Should(BeEmpty())
	expectAdopted(s, identities)
	s.ExpectIdlePass(engineKind, "lmc/kv")
}

func TestOrphanedChildrenAreAdopted(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	identities := createOriginalsChildren(s, "")
	s.Apply(engine(""))
	expectAdopted(s, identities)
}
