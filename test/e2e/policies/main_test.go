package policies_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) {
	suite.Main(m, "--set", "policies.clusterKinds={PriorityClass.scheduling.k8s.io}", "--set", "audit.eventDelay=3s")
}

// widgets is a test's own kind, and the Policy that has the name of its group.
type widgets struct {
	*e2e.Scope

	group string
}

func newWidgets(t *testing.T) widgets {
	t.Helper()
	w := widgets{suite.Scope(t), strings.ToLower(rand.Text()[:8]) + ".example.com"}
	w.InstallCRD(w.group+"/v1", "Widget")
	t.Cleanup(func() { _, _ = suite.Kubectl(context.WithoutCancel(t.Context()), "", "delete", "policy", w.group) })
	return w
}

func (w widgets) widget(name, spec string) string {
	return fmt.Sprintf("apiVersion: %s/v1\nkind: Widget\nmetadata: {name: %s}\nspec: {%s}\n", w.group, name, spec)
}

func (w widgets) policy(mode, rules string) string {
	return policy(w.group, mode, fmt.Sprintf("kinds: [{apiVersion: %s/v1, kind: Widget}]", w.group), rules)
}

func policy(name, mode, match, rules string) string {
	return fmt.Sprintf(`apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: %s}
spec:
  mode: %s
  match: {%s}
  parameters: {limit: 10}
  modules: {policy.rego: %q}
`, name, mode, match, "package policy\n"+rules)
}

const tooBig = `deny["size"] contains {"path": ["spec", "size"], "message": ` +
	`"is too big"} if input.object.spec.size > input.parameters.limit`

func grant(name, group, resource string) string {
	return fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %s, labels: {upfront.dev/aggregate-to-policies: "true"}}
rules: [{apiGroups: [%q], resources: [%s], verbs: [get, list, watch]}]
`, name, group, resource)
}

// reply returns a function, for Eventually, that dry-runs a manifest.
func reply(s *e2e.Scope, manifest string, args ...string) func() string {
	return func() string {
		output, _ := s.Try(manifest, append([]string{"apply", "--dry-run=server", "-f", "-"}, args...)...)
		return output
	}
}

// enforce applies a Policy, and waits until the API server has taken up its webhook.
func enforce(s *e2e.Scope, policy, refused string) {
	s.T.Helper()
	s.Apply(policy)
	s.Eventually(reply(s, refused)).Should(ContainSubstring("denied the request"))
}

func ready(s *e2e.Scope, policy string) func() (string, error) {
	return s.Field("policy/"+policy,
		`{.status.conditions[?(@.type=="InForce")].status} {.status.conditions[?(@.type=="Ready")].message}`)
}

func rules(s *e2e.Scope) func() (string, error) {
	return s.Field("mutatingwebhookconfigurations,validatingwebhookconfigurations",
		`{range ..webhooks[*]}{.name} {.failurePolicy} {.rules}{"\n"}{end}`)
}
