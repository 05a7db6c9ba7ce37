package catalog_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// It has a cluster of its own, which starts without upfront and without any operator.
func TestFromAnAuditOfABareClusterToTheChartsSwitches(t *testing.T) {
	t.Parallel()
	s := e2e.Start(t).Scope(t)
	other := s.In(t, "another")
	s.Apply(together(secret("db", "a"), deployment("web", reads("db", "b")), deployment("sound", reads("db", "a"))))
	other.Apply(together(deployment("api", "readinessProbe: {tcpSocket: {port: absent}}")))
	s.Eventually(s.Field("pods", "{.items[*].metadata.name}")).Should(ContainSubstring("web-"))
	auditsWithoutUpfront(s)

	deploy := func(values string) {
		if s.Upfront != nil {
			s.Upfront.Terminate()
		}
		var err error
		s.Upfront, err = s.Deploy(t.Context(), "--set", values)
		s.Expect(err).NotTo(HaveOccurred())
	}
	may := func(verb, resource string) string {
		answer, _ := s.Try("", "auth", "can-i", verb, resource, "--as", cluster.Account)
		return answer
	}
	const noKinds = "kinds.GreptimeDBStandalone.mode=off,kinds.LMCacheEngine.mode=off,kinds.Persistence.mode=off," +
		"kinds.WorkloadMonitor.mode=off"
	s.Expect(s.Install(t.Context(), "--set", "catalog.entries.fluxx=warn")).
		To(MatchError(ContainSubstring(`no entry "fluxx"`)))

	requests := s.Requests()
	deploy(noKinds + ",catalog.mode=enforce,catalog.rehearsal=false")
	s.Eventually(report(s)).Should(Equal("Deployment/web secret-key"))
	s.Refused(together(deployment("new", reads("absent", "a"))))
	s.Expect(may("create", "pods")).To(Equal("no"))
	s.Expect(requests()).NotTo(ContainElement(HaveField("RequestURI", ContainSubstring("triggerauthentications"))))
	s.Expect(catalogRules(s)()).NotTo(ContainSubstring("triggerauthentications"))

	crd := s.InstallCRD("keda.sh/v1alpha1", "TriggerAuthentication")
	faulty := together(`{apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: a},
  spec: {secretTargetRef: [{name: db, key: b}]}}`)
	s.Eventually(dryRun(s, faulty, "create", "-f", "-")).Should(ContainSubstring("[secret-key]"))
	conditions := func(webhook string) string {
		return s.Run("get", "validatingwebhookconfiguration", e2e.PublishedWebhooks, "-o",
			`jsonpath={range ..webhooks[?(@.name=="`+webhook+`.catalog.upfront.dev")]}`+
				`{.failurePolicy} {.timeoutSeconds} {.namespaceSelector} {.matchConditions[:2]}{end}`)
	}
	s.Expect(conditions("v1alpha1")).To(And(HavePrefix("Ignore 5"), Equal(conditions("workloads"))))

	deploy(noKinds + ",catalog.mode=off,catalog.entries.keda=enforce")
	s.Eventually(func() string { return may("list", "daemonsets") + " " + may("list", crd) }).Should(Equal("no yes"))
	s.Expect(s.Refused(faulty)).To(ContainSubstring("[secret-key]"))
	s.Eventually(report(s)).Should(BeEmpty())

	deploy(noKinds + ",catalog.mode=off")
	s.Eventually(catalogRules(s)).Should(BeEmpty())
	s.Expect(s.Run("get", "clusterroles", "-o", "name")).NotTo(ContainSubstring("upfront-catalog"))
}

func auditsWithoutUpfront(s *e2e.Scope) {
	sh := s.Terminal()
	output, err := sh.Shell("upfront audit 2>progress")
	s.Expect(err).To(MatchError("exit status 1"))
	s.Expect(output).To(MatchRegexp(`^another: error: Deployment "api": .*\[probe-port\]\n` +
		s.Namespace + `: error: Deployment "web": .*has no key "b".*\[secret-key\]\n` +
		`Checked \d+ resources: \d+ admitted, 2 refused with 2 errors. ` +
		`Passed over \d+ \(\d+ in an exempt namespace, \d+ made of an owner's template\).\n$`))
	output, _ = sh.Shell("upfront audit -n another -o json")
	s.Expect(output).To(And(ContainSubstring("judged 1 of kind Deployment"), ContainSubstring(`"rule": "probe-port"`),
		Not(ContainSubstring("secret-key"))))

	s.Run("create", "serviceaccount", "viewer")
	s.Run("create", "clusterrolebinding", "viewer", "--clusterrole=view", "--serviceaccount="+s.Namespace+":viewer")
	sh.Must("kubectl config view --raw >viewer && kubectl --kubeconfig viewer config set-credentials viewer --token=" +
		s.Run("create", "token", "viewer") +
		" && kubectl --kubeconfig viewer config set-context --current --user=viewer")
	s.Eventually(func() string {
		output, _ := sh.Shell("upfront audit --kubeconfig viewer")
		return output
	}).Should(And(ContainSubstring("[probe-port]"),
		ContainSubstring("what depends on Secret objects that you may not read"),
		ContainSubstring("2 judged only in part"), Not(ContainSubstring("secret-key"))))

	// The viewer can see that the ConfigMap is absent, but not whether a Bundle is about to write it.
	bundled := s.In(s.T, "bundled")
	bundled.Apply(together(deployment("app", "envFrom: [{configMapRef: {name: roots}}]")))
	crd := s.InstallCRD("trust.cert-manager.io/v1alpha1", "Bundle")
	s.Expect(sh.Shell("upfront audit -n bundled --kubeconfig viewer")).To(
		And(ContainSubstring("not checked: whether any Bundle writes"), Not(ContainSubstring("refused"))))
	output, _ = sh.Shell("upfront audit -n bundled")
	s.Expect(output).To(ContainSubstring("1 refused"))
	s.Run("delete", "crd/"+crd)
}
