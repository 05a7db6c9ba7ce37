package deployment_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func TestHelmInstallsUpgradesAndUninstalls(t *testing.T) {
	s := newCluster(t)
	own := s.In(t, cluster.Namespace)
	for value, message := range map[string]string{
		"kinds.GreptimeDBStandalone.mode=on": "schema",
		"clientAuth.names={api}":             "needs clientAuth.caConfigMap",
		"certificates.caValidity=24h":        "no shorter",
		"certificates.validity=0h":           "above zero",
	} {
		s.Expect(s.Install(t.Context(), "--set", value)).To(MatchError(ContainSubstring(message)))
	}
	deploy(s, "--wait")
	s.Expect(own.Field("namespace/"+cluster.Namespace, `{.metadata.labels.pod-security\.kubernetes\.io/enforce}`)()).
		To(Equal("restricted"))
	s.Expect(s.Install(t.Context(), "--set", "hostNetwork=true")).
		To(MatchError(ContainSubstring("level restricted, which forbids it")))
	s.Expect(own.Field("deployment/upfront", "{.status.readyReplicas}")()).To(Equal("2"))
	s.Eventually(own.Field("pdb/upfront", "{.status.disruptionsAllowed}")).Should(Equal("1"))
	s.Apply(db("kept", base))
	s.AwaitReady("gts/kept")

	s.InstallCRD("monitoring.coreos.com/v1", "ServiceMonitor")
	s.InstallCRD("monitoring.coreos.com/v1", "PrometheusRule")
	stop := applies(s)
	deploy(s, "--wait", "--set",
		"networkPolicy.enabled=true,monitoring.serviceMonitor=true,monitoring.alerts=true,logLevel=debug")
	stop()
	s.Expect(own.Field("networkpolicies,servicemonitors,prometheusrules", "{.items[*].metadata.name}")()).
		To(Equal("upfront upfront upfront"))
	expectAlertsUseExportedMetrics(s, own.Run("get", "prometheusrule/upfront", "-o", "jsonpath={..expr}"))

	s.Apply(configMapPolicy)
	s.Eventually(s.Field(webhooks, "{.items[*].metadata.name}")).
		Should(Equal("upfront upfront-policies upfront upfront-policies"))
	s.Expect(s.Helm(t.Context(), "uninstall", "upfront", "--namespace", cluster.Namespace, "--wait")).
		To(ContainSubstring("uninstalled"))
	s.Eventually(s.Field(webhooks, "{.items}")).Should(Equal("[]"))
	s.Upfront.Kill()
	s.Expect(s.Run("get", "clusterroles,clusterrolebindings", "-o", "name")).NotTo(ContainSubstring("upfront"))
	s.Run("get", crd, "gts/kept", "statefulset/kept-standalone", "policy/configmaps")

	// The key outlives the release, so what was admitted stays so.
	writes := s.Writes()
	s.Upfront = nil
	deploy(s)
	s.Expect(writes()).NotTo(ContainElement(ContainSubstring("kept")))

	runInOrder(t, s, []subtest{{"an upgrade lets in only named certificates", expectClientCertificatesToBeChecked}})
}

func expectAlertsUseExportedMetrics(s *e2e.Scope, expressions string) {
	s.Eventually(func(g Gomega) {
		exported, err := s.Upfront.Metrics(s.T.Context())
		g.Expect(err).NotTo(HaveOccurred())
		names := 0
		for word := range strings.FieldsFuncSeq(expressions, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
			if strings.HasPrefix(word, "upfront_") {
				g.Expect(strings.Contains(exported, "\n# TYPE "+word+" ")).To(BeTrue(), word)
				names++
			}
		}
		g.Expect(names).To(BeNumerically(">=", 4))
	}).Should(Succeed())
}
