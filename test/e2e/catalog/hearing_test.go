package catalog_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cases"
)

func TestAFaultThatLastsReachesItsObjectAndItsApplicationAndAMendedOneNobody(t *testing.T) {
	withOperators(suite.Scope(t))
	s := enforced(t)
	home := s.Scope(t)
	name := home.Namespace
	home.Apply(together(fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s},
  spec: {project: default, destination: {}}}`, name)))
	tracked := func(manifest string) string {
		return marked(manifest, "annotations: {argocd.argoproj.io/tracking-id: '"+name+":apps/Deployment:a/b'}")
	}
	s.Apply(together(
		tracked(deployment("mended", reads("db", "a"))), secret("db", "a"), tracked(deployment("web", reads("dbs", "a"))),
	))

	fault := fmt.Sprintf(`spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef: `+
		`Secret "dbs" does not exist in namespace %q; create it, or correct the name [secret-missing]`, s.Namespace)
	s.Eventually(s.WarningsOn("deployment/web")).Should(ConsistOf(fault))
	s.Eventually(home.WarningsOn("applications.argoproj.io/" + name)).
		Should(ContainElement(fmt.Sprintf(`Deployment "web" in namespace %q: %s`, s.Namespace, fault)))
	s.Eventually(s.Results).Should(ConsistOf("warn Deployment/web " + fault))
	s.Expect(slices.Concat(s.Events(), home.Events())).NotTo(ContainElement(ContainSubstring(`Secret "db" `)))
	s.Expect(s.Metric(t, `upfront_audit_warnings{kind="Deployment",rule="secret-missing"}`)).To(BeNumerically(">", 0))

	s.Apply(together(secret("dbs", "a")))
	s.Eventually(s.Results).Should(BeEmpty())
}

func TestWhatIsSilencedIsReportedAsSkippedAndGetsNoEvent(t *testing.T) {
	s := enforced(t)
	const probe = "livenessProbe: {tcpSocket: {port: absent}}"
	s.Apply(together(fmt.Sprintf(`{apiVersion: upfront.dev/v1alpha1, kind: PolicyException, metadata: {name: %[1]s},
  spec: {rules: [probe-port], objects: [{kind: Deployment, namespace: %[1]s, name: excepted}],
    reason: known, expires: "2099-01-01T00:00:00Z"}}`, s.Namespace)))
	excepted := together(deployment("excepted", probe))
	s.Eventually(dryRun(s, excepted, "create", "-f", "-")).Should(HavePrefix("deployment.apps/excepted created"))
	ignored := marked(deployment("ignored", probe), "annotations: {upfront.dev/ignore: probe-port}")
	s.Expect(s.Apply(excepted + "\n" + together(ignored))).NotTo(ContainSubstring("Warning"))
	s.Apply(together(deployment("heard", probe)))

	s.Eventually(s.Results).Should(ConsistOf(
		MatchRegexp(`^skip Deployment/excepted .*PolicyException.*: known`),
		MatchRegexp(`^skip Deployment/ignored .*upfront.dev/ignore`),
		HavePrefix("warn Deployment/heard "),
	))
	s.Expect(s.Field("reports.openreports.io/upfront", "{.summary.warn} {.summary.skip}")()).To(Equal("1 2"))
	s.Expect(s.Metric(t, `upfront_audit_skipped{kind="Deployment",rule="probe-port"}`)).To(BeNumerically(">=", 2))
	s.Eventually(s.WarningsOn("deployment/heard")).Should(HaveLen(1))
	s.Expect(s.Events()).To(HaveEach(Not(ContainSubstring("admitted since"))))

	s.Expect(s.Run("annotate", "deployment/heard", "upfront.dev/ignore=probe-prot")).
		To(ContainSubstring(`did you mean "probe-port"? [ignore-unknown]`))
}

func TestOneSideOfARelationIsReportedWhicheverChanges(t *testing.T) {
	s := enforced(t)
	s.Apply(together(`{apiVersion: v1, kind: Service, metadata: {name: web},
  spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}`, deployment("web", "")))
	s.Eventually(s.WarningsOn("service/web")).Should(HaveLen(1))
	s.Eventually(report(s)).Should(Equal("Service/web target-port"))
	s.Apply(together(deployment("web", "ports: [{name: http, containerPort: 80}]")))
	s.Eventually(report(s)).Should(BeEmpty())

	s.Apply(together(deployment("web", "ports: [{name: renamed, containerPort: 80}]")))
	s.Eventually(report(s)).Should(Equal("Service/web target-port"))
	s.Run("annotate", "deployment/web", "upfront.dev/ignore=target-port")
	s.Eventually(report(s)).Should(BeEmpty())
}

func TestARestartRepeatsNoEventAndAnOldOneIsRenewed(t *testing.T) {
	s := inMode(t, "warn")
	events := s.Field("events",
		`{range .items[?(@.reason=="PolicyViolation")]}{.involvedObject.name}{.series.count} {end}`)
	s.Apply(together(deployment("aged", reads("absent", "a"))))
	s.Eventually(events).Should(Equal("aged"))
	aged := s.Run("get", "events", "--field-selector=reason=PolicyViolation", "-o", "name")
	s.Run("patch", aged, "--type=merge", "-p",
		`{"series": {"count": 2, "lastObservedTime": "2000-01-01T00:00:00.000000Z"}}`)
	s.Apply(together(deployment("old", reads("absent", "a"))))
	s.Eventually(events).Should(ContainSubstring("old"))
	s.Restart(t, nil)
	s.Eventually(func() float64 { return s.Metric(t, `upfront_audit_warnings{kind="Deployment"`) }).ShouldNot(BeZero())
	// The later fault comes due after the one that has been found again.
	s.Apply(together(deployment("new", reads("absent", "a"))))
	told := WithTransform(strings.Fields, ConsistOf("aged3", "old", "new"))
	s.Eventually(events).Should(told)
	s.Consistently(events).Should(told)
}

func TestTheExamplesThatOnlyTheAuditRaises(t *testing.T) {
	withOperators(suite.Scope(t))
	examples, err := cases.Examples(os.DirFS(suite.Root))
	examples = slices.DeleteFunc(examples, func(e cases.Example) bool { return !e.Audited })
	NewWithT(t).Expect(examples, err).NotTo(BeEmpty())
	for _, example := range examples {
		t.Run(example.Rule, func(t *testing.T) {
			s, subject := enforced(t), example.Documents[len(example.Documents)-1]
			s.Apply(subject)
			s.Apply(subject, "--server-side", "--subresource=status")
			shown := regexp.QuoteMeta(example.Finding + " [" + example.Rule + "]")
			s.Eventually(s.Results).Should(ContainElement(MatchRegexp("^fail .* " + strings.ReplaceAll(shown, `\.\.\.`, ".*"))))
		})
	}
}

func TestAWorkloadThatGetsNoPodsIsToldUntilItDoes(t *testing.T) {
	t.Parallel()
	s := inMode(t, "warn")
	s.Run("create", "quota", "all", "--hard=limits.memory=1Gi")
	s.Eventually(s.Field("quota/all", "{.status.used}")).ShouldNot(BeEmpty())
	// Its own pod fills the quota.
	s.Apply(together(deployment("running", "resources: {limits: {memory: 1Gi}}")))
	s.Run("rollout", "status", "deployment/running")
	s.Apply(together(workload("StatefulSet", "unlimited", "")))
	s.Eventually(s.Results).Should(ConsistOf(MatchRegexp(`^fail StatefulSet/unlimited .*must specify limits.memory`)))
	s.Run("delete", "quota", "all")
	s.Eventually(s.Results).Should(BeEmpty())

	s.Apply(together(strings.Replace(deployment("web", ""), "containers:", "serviceAccountName: web, containers:", 1)))
	s.Eventually(s.WarningsOn("deployment/web")).
		Should(ConsistOf(ContainSubstring(`ServiceAccount "web" does not exist in namespace %q`, s.Namespace)))
	s.Run("create", "serviceaccount", "web")
	s.Eventually(s.Results).Should(BeEmpty())
}
