// Package gatekeeper gives tests Gatekeeper's library of templates, which is not in this repository.
package gatekeeper

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// Library returns the folder library of a checkout of open-policy-agent/gatekeeper-library, or skips the test.
func Library(tb testing.TB) string {
	tb.Helper()
	folder := os.Getenv("UPFRONT_GATEKEEPER_LIBRARY")
	if folder == "" {
		tb.Skip("UPFRONT_GATEKEEPER_LIBRARY is not set")
	}
	return folder
}

// PodPolicies returns the manifests of templates whose first sample matches Pods, and of that for all namespaces.
func PodPolicies(tb testing.TB) (templates, constraints []string) {
	tb.Helper()
	g := NewWithT(tb)
	files, err := filepath.Glob(filepath.Join(Library(tb), "*", "*", "template.yaml"))
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		folder := filepath.Dir(file)
		samples, err := filepath.Glob(filepath.Join(folder, "samples", "*", "constraint.yaml"))
		g.Expect(samples, err).NotTo(BeEmpty())
		template, templateErr := os.ReadFile(file)
		sample, sampleErr := os.ReadFile(samples[0])
		g.Expect([]error{templateErr, sampleErr}).To(HaveEach(Succeed()))

		// The Rego of the first fails on a container with two probes, and the second is for updates.
		if name := filepath.Base(folder); name != "host-probes-lifecycle" && name != "noupdateserviceaccount" {
			if constraint, matches := forAllPods(g, sample); matches {
				templates, constraints = append(templates, string(template)), append(constraints, constraint)
			}
		}
	}
	return templates, constraints
}

func forAllPods(g *WithT, sample []byte) (manifest string, matchesPods bool) {
	var constraint map[string]any
	g.Expect(yaml.Unmarshal(sample, &constraint)).To(Succeed())
	entries, _, _ := unstructured.NestedSlice(constraint, "spec", "match", "kinds")
	if found, _ := ContainElement(HaveKeyWithValue("kinds", ContainElement("Pod"))).Match(entries); !found {
		return "", false
	}
	unstructured.RemoveNestedField(constraint, "spec", "match", "namespaces")
	text, err := yaml.Marshal(constraint)
	g.Expect(err).NotTo(HaveOccurred())
	return string(text), true
}
