package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// WithCatalog returns a new namespace in which the catalog has a mode.
func (s *Suite) WithCatalog(tb testing.TB, mode string) *Scope {
	tb.Helper()
	namespace := &corev1.Namespace{}
	namespace.GenerateName = "test-"
	namespace.Labels = map[string]string{"upfront.dev/catalog": mode}
	NewWithT(tb).Expect(s.Client.Create(tb.Context(), namespace)).To(Succeed())
	return s.In(tb, namespace.Name)
}

// Workload has one container, with more fields.
func Workload(kind, name, container string) string {
	return fmt.Sprintf(
		`{apiVersion: apps/v1, kind: %s, metadata: {name: %[2]s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: app, image: "app:1", %[3]s}]}}}}`, kind, name,
		container)
}

// Deployment is such a Workload.
func Deployment(name, container string) string { return Workload("Deployment", name, container) }

// Reads is the field of a container that has a variable for each key of a Secret.
func Reads(secret string, keys ...string) string {
	var variables []string
	for _, key := range keys {
		variables = append(variables,
			fmt.Sprintf("{name: %[2]s, valueFrom: {secretKeyRef: {name: %[1]s, key: %[2]s}}}", secret, key))
	}
	return "env: [" + strings.Join(variables, ", ") + "]"
}

// Secret has a value for each key.
func Secret(name string, keys ...string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: { %s: YQ==}}", name,
		strings.Join(keys, ": YQ==, "))
}

// Together starts with a separator, or kubectl would take the first brace for JSON.
func Together(manifests ...string) string { return "---\n" + strings.Join(manifests, "\n---\n") }

// AwaitInUse waits until upfront's index has a user of an object such as "secret/db".
func (s *Scope) AwaitInUse(object string) {
	s.T.Helper()
	s.Eventually(func() string {
		output, _ := s.Try("", "delete", object, "--dry-run=server")
		return output
	}).Should(ContainSubstring("[in-use]"))
}
