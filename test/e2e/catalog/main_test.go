// Package catalog_test has the catalog in its default mode, warn. Most tests label their namespace to enforce.
package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m) }

func inMode(t *testing.T, mode string) *e2e.Scope {
	t.Helper()
	namespace := &corev1.Namespace{}
	namespace.GenerateName = "test-"
	namespace.Labels = map[string]string{"upfront.dev/catalog": mode}
	NewWithT(t).Expect(suite.Client.Create(t.Context(), namespace)).To(Succeed())
	return suite.In(t, namespace.Name)
}

func enforced(t *testing.T) *e2e.Scope {
	t.Helper()
	t.Parallel()
	return inMode(t, "enforce")
}

// workload has one container, with more fields.
func workload(kind, name, container string) string {
	return fmt.Sprintf(
		`{apiVersion: apps/v1, kind: %s, metadata: {name: %[2]s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: app, image: "app:1", %[3]s}]}}}}`, kind, name,
		container)
}

func deployment(name, container string) string { return workload("Deployment", name, container) }

func reads(secret string, keys ...string) string {
	var variables []string
	for _, key := range keys {
		variables = append(variables,
			fmt.Sprintf("{name: %[2]s, valueFrom: {secretKeyRef: {name: %[1]s, key: %[2]s}}}", secret, key))
	}
	return "env: [" + strings.Join(variables, ", ") + "]"
}

func secret(name string, keys ...string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: { %s: YQ==}}", name,
		strings.Join(keys, ": YQ==, "))
}

// together starts with a separator, or kubectl would take the first brace for JSON.
func together(manifests ...string) string { return "---\n" + strings.Join(manifests, "\n---\n") }

// dryRun returns a function, for Eventually, that gives all that kubectl says of a request.
func dryRun(s *e2e.Scope, stdin string, args ...string) func() string {
	return func() string {
		output, _ := s.Try(stdin, append(args, "--dry-run=server")...)
		return output
	}
}

// awaitInUse waits until the index has the user of an object such as "secret/db".
func awaitInUse(s *e2e.Scope, object string) {
	s.T.Helper()
	s.Eventually(dryRun(s, "", "delete", object)).Should(ContainSubstring("[in-use]"))
}

// report reads the namespace's results, each as "KIND/NAME RULE".
func report(s *e2e.Scope) func() (string, error) {
	return s.Field("reports.openreports.io",
		`{range .items[*].results[*]}{.resources[0].kind}/{.resources[0].name} {.rule}{"\n"}{end}`)
}
