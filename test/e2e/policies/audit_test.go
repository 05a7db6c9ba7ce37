package policies_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/test/e2e"
)

// report reads the namespace's results, each as "name rule".
func report(s *e2e.Scope) func() (string, error) {
	return s.Field("reports.openreports.io", `{range .items[*].results[*]}{.resources[0].name} {.rule}{"\n"}{end}`)
}

func TestTheAuditFindsWhatPredatesItsPolicyAndThenWritesNothing(t *testing.T) {
	w := newWidgets(t)
	w.Apply(strings.Join(
		[]string{w.widget("big", "size: 11"), w.widget("small", "size: 1"), grant(w.group, w.group, "widgets")}, "---\n",
	))
	w.Apply(w.policy("audit", tooBig))
	w.Eventually(report(w.Scope)).Should(Equal("big size"))
	w.Eventually(w.Events).Should(ContainElement(HavePrefix("PolicyViolation: spec.size: is too big")))
	failures := func() float64 { return w.Metric(t, `upfront_audit_failures\{kind="Widget",rule="`+w.group) }
	w.Expect(failures()).To(Equal(1.0))

	w.Settle()
	writes := w.Writes()
	w.Run("label", "widgets."+w.group, "--all", "a=b")
	suite.Restart(t, nil)
	w.Eventually(failures).Should(Equal(1.0))
	w.Consistently(writes).Should(BeEmpty())

	suite.Restart(t, func() { w.Apply(w.widget("big", "size: 2")) })
	w.Eventually(w.Field("reports.openreports.io", "{.items}")).Should(Equal("[]"))
}

func TestAKeyRemovedFromASecretInUseIsReported(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "secret", "generic", "cert", "--from-literal=tls.crt=a", "--from-literal=tls.key=canary")
	s.Apply("apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\nmetadata: {name: db}\n" +
		"spec: {base: {main: {image: a}}, tls: {secretName: cert}}")
	s.AwaitReady("gts/db")
	s.Run("patch", "secret", "cert", "-p", `{"data": {"tls.crt": null}}`)
	start := time.Now()
	s.Eventually(report(s)).Should(Equal("db secret-key"))
	t.Logf("reported after %v", time.Since(start))
	s.Expect(s.Run("get", "reports.openreports.io", "-o", "yaml")).NotTo(ContainSubstring("canary"))

	s.Run("patch", "secret", "cert", "-p", `{"stringData": {"tls.crt": "a"}}`)
	s.Eventually(report(s)).Should(BeEmpty())
}

func TestAReportIsBounded(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	for i := range 6 {
		object := &unstructured.Unstructured{}
		w.Expect(yaml.Unmarshal([]byte(w.widget(fmt.Sprint("w", i), "")), object)).To(Succeed())
		object.SetNamespace(w.Namespace)
		w.Expect(w.Client.Create(t.Context(), object)).To(Succeed())
	}
	w.Apply(grant(w.group, w.group, "widgets"))
	w.Apply(w.policy("audit",
		`deny["many"] contains {"path": ["spec", "parts", i], "message": "is wrong"} if some i in numbers.range(1, 100)`))
	w.Eventually(w.Field("reports.openreports.io", "{.items[*].summary.fail}")).Should(Equal("600"))
	w.Expect(report(w.Scope)()).
		To(WithTransform(func(results string) int { return strings.Count(results, " many") }, Equal(500)))
}
