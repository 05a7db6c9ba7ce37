package workloads

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// deploymentGuard judges the pod of a Deployment by a policy on Pods that sets an annotation.
func deploymentGuard(t *testing.T, annotation string) *pipeline.Guard {
	t.Helper()
	module := `package pods
defaults contains {"path": ["metadata", "annotations", "` + annotation + `"], "value": "yes"}`
	source := engine.Source{Package: "pods", Modules: map[string]string{"p.rego": module}, Data: map[string]any{}}
	policy, err := engine.Compile(source)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return TemplateGuards(&pipeline.Guard{Rules: pipeline.Rego(policy), Mode: pipeline.PolicyMode(pipeline.Enforce)})[0]
}

func TestAFailedDefaultOfAPodIsNotHiddenByALaterOne(t *testing.T) {
	g := NewWithT(t)
	const manifest = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec: {template: {spec: {containers: [{name: web, image: web}]}}}`
	deployment := &unstructured.Unstructured{}
	g.Expect(yaml.Unmarshal([]byte(manifest), deployment)).To(Succeed())
	failing, sound := deploymentGuard(t, "upfront.dev/reserved"), deploymentGuard(t, "example.com/team")

	for _, guards := range [][]*pipeline.Guard{{failing, sound}, {sound, failing}} {
		_, err := (&pipeline.Pipeline{}).Judge(t.Context(), pipeline.Request{Guards: guards, Object: deployment})
		g.Expect(err).To(MatchError(ContainSubstring("a default may not set an annotation under upfront.dev/")))
	}
}
