package catalog_test

import (
	"strings"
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
	s.Expect(s.Install(t.Context(), "--set", "catalog.rules.secret-mising=warn")).
		To(MatchError(ContainSubstring(`no rule "secret-mising"; the nearest is "secret-missing"`)))

	requests := s.Requests()
	deploy(noKinds + ",catalog.mode=enforce,catalog.rehearsal=false," + effects)
	s.Eventually(report(s)).Should(Equal("Deployment/web secret-key"))
	heedsTheEffectsOfRules(s)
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

const effects = "catalog.rules.secret-missing=enforce,catalog.rules.pull-secret=enforce," +
	"catalog.rules.root-user=warn,catalog.rules.configmap-missing=off"

func heedsTheEffectsOfRules(s *e2e.Scope) {
	absent := deployment("new", reads("absent", "a"))
	pulling := strings.Replace(deployment("new", ""), "containers:", "imagePullSecrets: [{name: db}], containers:", 1)
	for manifest, rule := range map[string]string{absent: "[secret-missing]", pulling: "[pull-secret]"} {
		s.Expect(s.Refused(together(manifest))).To(ContainSubstring(rule))
		s.Expect(s.Apply(together(manifest), "--dry-run=server")).To(ContainSubstring(rule))
	}

	free := s.In(s.T, "effects")
	awaited := strings.Replace(absent, "{name: new}", `{name: new, annotations: {upfront.dev/await-secrets: "true"}}`, 1)
	s.Expect(free.Apply(together(awaited))).To(ContainSubstring("[secret-missing]"))
	awaited = strings.Replace(awaited, "containers:", "imagePullSecrets: [{name: absent}], containers:", 1)
	s.Expect(free.Apply(together(awaited))).To(ContainSubstring("[pull-secret]"))
	root := deployment("root", "securityContext: {runAsUser: 0, runAsNonRoot: true}, envFrom: [{configMapRef: {name: a}}]")
	s.Expect(free.Apply(together(root))).To(And(ContainSubstring("[root-user]"), Not(ContainSubstring("ConfigMap"))))
	s.Expect(s.WithCatalog(s.T, "warn").Apply(together(absent))).To(ContainSubstring("[secret-missing]"))

	// The guard on what is in use does not depend on the rule about absence.
	free.Run("create", "configmap", "a")
	free.AwaitInUse("configmap/a")
	s.Expect(dryRun(free, "", "delete", "configmap/a")()).To(ContainSubstring("denied the request"))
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
	s.Expect(sh.Shell("upfront audit -n bundled")).To(
		And(ContainSubstring("[configmap-missing]"), Not(ContainSubstring("not checked"))))
	s.Run("delete", "crd/"+crd)
}
