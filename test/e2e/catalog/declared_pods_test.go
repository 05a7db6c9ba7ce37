package catalog_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

func TestOneLineMakesAKindAWorkload(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.InstallCRD("rollouts.example.com/v1", "Thing")
	sh := s.Terminal()
	sh.Save("things/policy.yaml", declaring("rollouts", `pods: [{path: spec.template.spec}],
  selectors: [{path: spec.services, kind: Service, severity: error}]`))
	sh.Must("upfront policy pack --with-role things | kubectl apply -f -")
	sh.Must("kubectl wait --for=condition=Ready policy/rollouts")
	thing := func(key, app string) string {
		return together(`{apiVersion: rollouts.example.com/v1, kind: Thing, metadata: {name: web}, spec: {
  services: {matchLabels: {app: ` + app + `}},
  template: {spec: {containers: [{name: a,
    env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: ` + key + `}}}]}]}}}}`)
	}
	s.Apply(together(secret("db", "a")))
	s.Eventually(dryRun(s, thing("b", "web"), "create", "-f", "-")).Should(ContainSubstring("[rollouts/secret-key]"))
	s.Expect(s.Refused(thing("b", "web"))).To(And(
		ContainSubstring(`spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef: Secret "db" has no key "b"`),
		ContainSubstring("spec.services: selects no Service"),
	))

	// What it selects counts at once, before any watch has it.
	service := `{apiVersion: v1, kind: Service, metadata: {name: web, labels: {app: web}}, spec: {ports: [{port: 80}]}}`
	s.Expect(s.Apply(together(service) + "\n" + thing("a", "web"))).NotTo(ContainSubstring("Warning"))
	s.Eventually(dryRun(s, "", "delete", "secret/db")).Should(ContainSubstring(`Thing "web" reads it at spec.template`))
}

func TestAWarningDoesNotRehearseThePodTwice(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(together(secret("db", "a")))
	// The first caches the Secret.
	s.Apply(together(deployment("first", reads("db", "a"))), "--dry-run=server")
	requests := s.Requests()
	s.Expect(s.Apply(together(deployment("web", reads("db", "b"))), "--dry-run=server")).
		To(ContainSubstring("[secret-key]"))
	rehearsals := func() []auditv1.Event {
		return slices.DeleteFunc(requests(), func(event auditv1.Event) bool {
			return event.Verb != "create" || !strings.Contains(event.RequestURI, s.Namespace+"/pods")
		})
	}
	s.Eventually(rehearsals).ShouldNot(BeEmpty())
	s.Consistently(rehearsals).Should(HaveLen(1))
}
