package policies_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

const (
	always = `deny["all"] contains {"path": ["kind"], "message": "fails"}`
	hog    = `k := concat("", ["x" | some _ in numbers.range(1, 1000)])
big := replace(replace(k, "x", k), "x", k)
deny["x"] contains {"path": ["spec"], "message": "m"} if {
	input.object.spec.hog
	startswith(big, input.object.metadata.name)
}
`
	overBudget = "it builds more than 64 MiB of values"
)

func TestAPolicyPastItsMemoryBudgetFailsAloneAndSaysSo(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	withTest := strings.Replace(w.policy("enforce", hog), "modules: {",
		`modules: {a_test.rego: "package policy\ntest_big if count(big) > 0", `, 1)
	w.Expect(w.Refused(withTest, "--dry-run=server")).To(ContainSubstring("a test fails: " + overBudget))

	w.Apply(w.widget("stored", "hog: true") + "---\n" + grant(w.group, w.group, "widgets"))
	w.Apply(w.policy("audit", hog))
	w.Eventually(ready(w.Scope, w.group)).Should(And(HavePrefix("True auditing Widget"), HaveSuffix(overBudget)))
	w.Run("delete", "widgets."+w.group, "stored")
	w.Eventually(ready(w.Scope, w.group)).Should(Equal("True in force"))

	enforce(w.Scope, w.policy("enforce", hog), w.widget("new", "hog: true"))
	w.Expect(w.Refused(w.widget("new", "hog: true"))).To(And(ContainSubstring(w.group), HaveSuffix(overBudget)))
	w.Eventually(ready(w.Scope, w.group)).
		Should(And(HavePrefix("True it could not judge a request"), HaveSuffix(overBudget)))
	w.Apply(w.widget("modest", ""))
	w.Apply(w.policy("enforce", tooBig))
	w.Eventually(ready(w.Scope, w.group)).Should(Equal("True in force"))
}

// It is not parallel: a PolicyException of another test would start a round of the audit.
func TestOneListServesTheWholeAudit(t *testing.T) {
	const count = 60
	w := newWidgets(t)
	manifests := []string{grant(w.group, w.group, "widgets")}
	for i := range count {
		manifests = append(manifests, w.widget(fmt.Sprint("w", i), ""))
	}
	w.Apply(strings.Join(manifests, "---\n"))
	w.Apply(w.policy("audit", always))
	w.Eventually(w.Field("reports.openreports.io", "{.items[*].summary.fail}")).Should(Equal(fmt.Sprint(count)))

	requests := w.Requests()
	w.Apply(w.policy("audit", fmt.Sprintf(`needs.objects.all := {"apiVersion": "%s/v1", "kind": "Widget"}
deny["crowd"] contains {"path": ["kind"], "message": "m"} if count(input.facts.objects.all.items) == %d`, w.group,
		count)))
	w.Eventually(report(w.Scope)).
		Should(WithTransform(func(results string) int { return strings.Count(results, " crowd") }, Equal(count)))
	var lists []auditv1.Event
	w.Expect(requests()).To(
		ContainElement(HaveField("RequestURI", ContainSubstring("/namespaces/"+w.Namespace+"/widgets?")), &lists),
	)
	// The first object may be judged before the last has been queued. Each fault is also looked at again before its Event.
	w.Expect(len(lists)).To(BeNumerically("<=", count/10))
}

func TestAPolicyWithManyViolationsLeavesRoomInTheReport(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(w.widget("a", "") + "---\n" + w.widget("z", "size: 11") + "---\n" + grant(w.group, w.group, "widgets"))
	w.Apply(w.policy("audit",
		`deny["many"] contains {"path": ["spec", "parts", i], "message": "is wrong"} if some i in numbers.range(1, 600)`))
	w.Apply(strings.Replace(w.policy("audit", tooBig), "name: "+w.group, "name: other."+w.group, 1))
	defer w.Run("delete", "policy", "other."+w.group)
	w.Eventually(w.Field("reports.openreports.io", "{.items[*].summary.fail}")).Should(Equal("1201"))
	w.Expect(report(w.Scope)()).To(ContainSubstring("z size"))
}

func TestTheAuditDoesNotJudgeItsOwnEventsAndReports(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	event := func(name string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Event, metadata: {name: %s}, involvedObject: {kind: Pod, name: x, "+
			"namespace: %s}}", name, s.Namespace)
	}
	s.Apply(grant(s.Namespace, "", "events") + "---\n" + grant(s.Namespace+"-reports", "openreports.io", "reports"))
	const kinds = "kinds: [{apiVersion: v1, kind: Event}, {apiVersion: openreports.io/v1alpha1, kind: Report}]"
	s.Apply(policy(s.Namespace, "audit", kinds+", namespaces: ["+s.Namespace+"]", always))
	defer s.Run("delete", "policy", s.Namespace)
	s.Apply(event("first"))
	s.Eventually(s.Events).Should(ContainElement(HavePrefix("PolicyViolation")))
	s.Eventually(report(s)).Should(ContainSubstring("first all"))

	// The audit meets this one after its own.
	s.Apply(event("second"))
	s.Eventually(report(s)).Should(ContainSubstring("second all"))
	s.Expect(report(s)()).To(Equal("first all\nsecond all"))
}

func TestAnotherToolsReportIsNeitherDeletedNorOverwritten(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(
		"{apiVersion: openreports.io/v1alpha1, kind: Report, metadata: {name: upfront}, source: scanner, summary: {fail: 7}}",
	)
	w.Apply(w.widget("big", "size: 11") + "---\n" + grant(w.group, w.group, "widgets"))
	w.Apply(w.policy("audit", tooBig))
	w.Eventually(w.Events).Should(ContainElement(HavePrefix("PolicyViolation")))
	w.Consistently(w.Field("reports.openreports.io", "{.items[*].source} {.items[*].summary.fail}")).
		Should(Equal("scanner 7"))
}
