package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func TestTheSampleRunsIdlesAndGoesWithoutUpfront(t *testing.T) {
	s := suite.Scope(t)
	s.Run("apply", "-f", "config/samples/lmcacheengine.yaml")
	s.AwaitReady("lmc/kv")
	s.ExpectIdlePass(engineKind, "lmc/kv")

	left := func() string {
		return s.Run("get", engineChildren+",pods", "-l", "app.kubernetes.io/instance=kv", "-o", "jsonpath={.items[*].kind}")
	}
	s.Expect(left()).To(Equal("DaemonSet Service Service ConfigMap Secret Pod Pod Pod"))
	suite.Restart(t, func() {
		s.Run("delete", "lmc/kv")
		s.Eventually(left).Should(BeEmpty())
	})
}

func TestPhasesAndEndpointsFollowThePods(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(engine("podAnnotations: {" + cluster.UnreadyAnnotation + `: "true"}`))
	summary := s.Field("lmc/kv", `{.status.phase} {.status.readyInstances}/{.status.desiredInstances} `+
		`{.status.endpoints[*].nodeName} {.status.endpoints[*].ready}: {.status.conditions[?(@.status=="True")].type}`)
	s.Eventually(summary).Should(Equal("Pending 0/3 node-1 node-2 node-3 false false false: ConfigValid Reconciling"))

	s.Run("annotate", "pods", "--field-selector=spec.nodeName=node-2", cluster.UnreadyAnnotation+"-")
	s.Eventually(summary).Should(
		Equal("Degraded 1/3 node-1 node-2 node-3 false true false: ConfigValid Available Reconciling"),
	)

	s.Run("annotate", "pods", "--all", cluster.UnreadyAnnotation+"-")
	s.Eventually(summary).Should(
		Equal("Running 3/3 node-1 node-2 node-3 true true true: ConfigValid Available AllInstancesReady Ready"),
	)
	var endpoint v1alpha1.Endpoint
	s.Expect(yaml.Unmarshal([]byte(now(s, s.Field("lmc/kv", "{.status.endpoints[0]}"))), &endpoint)).To(Succeed())
	s.Expect(s.Field("pod/"+endpoint.PodName, "{.status.hostIP}")()).To(Equal(endpoint.HostIP))
	s.Expect([]int32{endpoint.Port, endpoint.MetricsPort}).To(Equal([]int32{5555, 9090}))
}

func TestAnUnfinishedRolloutIsNotReady(t *testing.T) {
	t.Parallel()
	s := runningEngine(t, engine(""))
	// This holds the rollout while every pod is ready.
	s.Run("patch", "daemonset/kv", "-p", `{"spec": {"updateStrategy": {"type": "OnDelete"}}}`)
	s.Apply(engine("logLevel: DEBUG"))
	s.Eventually(engineState(s)).Should(Equal("Running RollingOut"))
	s.Run("delete", "pods", "--all")
	s.AwaitReady("lmc/kv")
}

func TestAnEnginesDriftIsRepairedAndOthersAdditionsStay(t *testing.T) {
	t.Parallel()
	s := runningEngine(t, login("password: a")+engine(loginFrom("")))
	s.Expect(s.Field("service/kv-metrics", "{.spec.clusterIP} {..port} {..targetPort}")()).To(Equal("None 9090 8080"))
	s.Run("label", "service/kv", "theirs=kept")
	s.Run("rollout", "restart", "daemonset/kv")
	for _, drift := range []struct{ object, patch, field string }{
		{"daemonset/kv", `[{op: add, path: /spec/template/spec/containers/0/args/-, value: x}]`, "{..containers[0].args}"},
		{"service/kv", `[{op: replace, path: /spec/selector, value: {a: b}}]`, "{.spec.selector}"},
		{"secret/kv-resp-auth", `[{op: remove, path: /metadata/ownerReferences}]`, "{.metadata.ownerReferences}"},
		{
			"configmap/kv-connection", `[{op: remove, path: /data}, {op: remove, path: /metadata/labels}]`,
			"{.data}{.metadata.labels}",
		},
	} {
		field := s.Field(drift.object, drift.field)
		before := now(s, field)
		s.Run("patch", drift.object, "--type=json", "-p", drift.patch)
		s.Eventually(field).Should(Equal(before), drift.patch)
	}
	s.Expect(s.Field("service/kv", "{.metadata.labels.theirs}")()).To(Equal("kept"))
	s.Expect(s.Field("daemonset/kv", "{.spec.template.metadata.annotations}")()).To(ContainSubstring("restartedAt"))
}

func TestTheServiceMonitorFollowsItsCRDAndItsSwitch(t *testing.T) {
	s := suite.Scope(t)
	s.Expect(s.Apply(engine(monitored))).To(ContainSubstring("[missing-reference]"))
	s.AwaitReady("lmc/kv")
	s.InstallCRD("monitoring.coreos.com/v1", "ServiceMonitor")
	monitor := s.Field("servicemonitor/kv", "{.metadata.labels.release} {.spec.endpoints}")
	const wanted = `p [{"interval":"15s","port":"metrics"}]`
	s.Eventually(monitor).Should(Equal(wanted))
	s.Run("delete", "servicemonitor/kv")
	s.Eventually(monitor).Should(Equal(wanted))

	s.Apply(engine(""))
	s.Eventually(s.Field("servicemonitors", "{.items}")).Should(Equal("[]"))
	s.Apply("apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata: {name: kv}\n")
	s.ExpectIdlePass(engineKind, "lmc/kv")
	s.Expect(s.Refused(engine(monitored))).To(ContainSubstring("[name-taken]"))
}

func TestTheCoordinatorMayArriveLaterAndMove(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Expect(s.Apply(engine("coordinator: {ref: {name: c}}"))).To(ContainSubstring("[missing-reference]"))
	s.Eventually(engineState(s)).Should(Equal("Pending WaitingForCoordinator"))
	s.Expect(s.Field("daemonsets", "{.items}")()).To(Equal("[]"))

	s.InstallCRD("lmcache.lmcache.ai/v1alpha1", "LMCacheCoordinator")
	expectCoordinator(s, "{}", "9300")
	expectCoordinator(s, "{port: 9400}", "9400")
	s.Expect(s.Field("lmc/kv", "{.spec.coordinator.url}")()).To(BeEmpty())
}

func expectCoordinator(s *e2e.Scope, spec, port string) {
	s.T.Helper()
	s.Apply("apiVersion: lmcache.lmcache.ai/v1alpha1\nkind: LMCacheCoordinator\nmetadata: {name: c}\nspec: " + spec)
	s.Eventually(s.Field("daemonset/kv", "{..args}")).
		Should(ContainSubstring(`"http://c.` + s.Namespace + ".svc:" + port + `"`))
}
