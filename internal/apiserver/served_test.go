package apiserver

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

func TestEveryStoredKindIsValidatedUnlessOnlyProgramsWriteIt(t *testing.T) {
	var left []string
	for kind, goType := range clientscheme.Scheme.AllKnownTypes() {
		_, hasMetadata := goType.FieldByName("ObjectMeta")
		isStable := kind.Version == "v1" || kind.Version == "v2"
		if !isStable || !hasMetadata || !clientscheme.Scheme.Recognizes(kind.GroupVersion().WithKind(kind.Kind+"List")) {
			continue
		}
		if found, _ := (Release{}).Lookup(kind); found == nil {
			left = append(left, kind.Kind)
		} else {
			NewWithT(t).Expect(found.goType()).To(Equal(goType))
		}
	}
	NewWithT(t).Expect(left).To(ConsistOf(
		"ComponentStatus", "Event", "Event", "PodCertificateRequest", "StorageVersionMigration"))
}

func TestWhatAReleaseServes(t *testing.T) {
	for written, want := range map[string]string{
		"- policy/v1beta1 PodDisruptionBudget":          "error: .* was removed in Kubernetes 1.25; use policy/v1 ",
		"1.24 policy/v1beta1 PodDisruptionBudget":       "warning: .* Kubernetes 1.25 removes it; use policy/v1 ",
		"1.20 policy/v1beta1 PodDisruptionBudget":       "^$",
		"1.20 policy/v1 PodDisruptionBudget":            "error: .* only from Kubernetes 1.21",
		"- extensions/v1beta1 Deployment":               "error: .* 1.16; use apps/v1 ",
		"- autoscaling/v2beta2 HorizontalPodAutoscaler": "error: .* 1.26; use autoscaling/v2 ",
		"- policy/v1beta1 PodSecurityPolicy":            "error: .* Pod Security level",
		"- rbac.authorization.k8s.io/v1alpha1 Role":     `error: .* "rbac.authorization.k8s.io/v1"`,
		"- v1 Endpoints":                                "^$",
		"v1.34.3-gke.1 v1 Endpoints":                    "warning: .* deprecated since Kubernetes 1.33; .* EndpointSlice",

		"- admissionregistration.k8s.io/v1 MutatingAdmissionPolicy":    "^$",
		"1.34 admissionregistration.k8s.io/v1 MutatingAdmissionPolicy": "error: .* only from Kubernetes 1.36",

		"- v1 Deployment":                          `error: apiVersion: .* "apps/v1"`,
		"- app/v1 Deployment":                      `error: apiVersion: .* "apps/v1"`,
		"- apps/v2 Deployment":                     `error: apiVersion: .* "apps/v1"`,
		"- apps/v1 Deploymnet":                     `error: kind: .* "Deployment"`,
		"- v1 Configmap":                           `error: kind: .* "ConfigMap"`,
		"- v1 Certificate":                         `error: kind: "Certificate" is not served in v1`,
		"- networking.k8s.oi/v1 Ingress":           `error: apiVersion: .* "networking.k8s.io/v1"`,
		"1.99 apps/v2 Deployment":                  "^$",
		"1.99 apps/v1 Rollout":                     "^$",
		"- v1 Config":                              "^$",
		"- serving.knative.dev/v1 Service":         "^$",
		"- crd.projectcalico.org/v1 NetworkPolicy": "^$",
	} {
		words := strings.Fields(written)
		release, _ := ParseRelease(words[0])
		_, findings := release.Lookup(schema.FromAPIVersionAndKind(words[1], words[2]))
		var told string
		for _, f := range findings {
			told += string(f.Severity) + ": " + f.String()
		}
		NewWithT(t).Expect(told).To(MatchRegexp(want), written)
	}
}
