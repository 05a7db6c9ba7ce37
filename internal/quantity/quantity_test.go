package quantity

import (
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestParseRefusesWhatWouldNotEnd(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{
		"1e-999999999", " 1E+0999999999 ", "-.5e9999", "e-99999999", strings.Repeat("9", 1<<20) + "Gi",
	} {
		g.Expect(Parse(text)).Error().To(MatchError(ErrOversized))
	}
	for _, text := range []string{"1e3", "1e-999", "1e0000003", "10Ei", "0.5"} {
		g.Expect(Parse(text)).Error().NotTo(HaveOccurred())
	}
}

func TestOnlyAQuantitysFieldCounts(t *testing.T) {
	g := NewWithT(t)
	var pod map[string]any
	g.Expect(yaml.Unmarshal([]byte(strings.ReplaceAll(`
metadata: {name: Q, labels: {cpu: Q}}
spec:
  volumes: [{name: a}, {name: b, emptyDir: {sizeLimit: Q}}]
  containers: [{env: [{value: Q}], resources: {limits: {example.com/gpu: Q, cpu: "1"}}}]`,
		"Q", `"1e-999999999"`)), &pod)).To(Succeed())
	var fields []string
	for _, path := range Oversized(pod, reflect.TypeFor[*corev1.Pod]()) {
		fields = append(fields, path.String())
	}
	g.Expect(fields).
		To(ConsistOf("spec.volumes[1].emptyDir.sizeLimit", `spec.containers[0].resources.limits["example.com/gpu"]`))
	g.Expect(Check(pod, reflect.TypeFor[corev1.Pod]())).To(MatchError(HavePrefix("spec.containers[0]")))
}
