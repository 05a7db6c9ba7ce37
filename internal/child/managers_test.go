package child

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

func TestReclaimTakesOnlyTheFieldsOfThoseWhoWroteContent(t *testing.T) {
	g := NewWithT(t)
	live := object(t, "resourceVersion: '7', managedFields: ["+strings.Join([]string{
		entry("upfront", "Apply", `"f:spec": {"f:a": {}}`),
		entry("editor", "Update", `"f:spec": {"f:b": {}}`),
		entry("applier", "Apply", `"f:spec": {"f:c": {}}`),
		entry("labeller", "Update", `"f:metadata": {".": {}, "f:labels": {"f:a": {}}}`),
		entry("kubectl-rollout", "Update", `"f:spec": {"f:d": {}}`),
		entry("controller, subresource: status", "Update", `"f:status": {}`),
	}, ", ")+"]")
	g.Expect(OtherWriters(live).UnsortedList()).To(ConsistOf("editor", "applier"))

	patch, err := Reclaim(live)
	g.Expect(err).NotTo(HaveOccurred())
	data, err := patch.Data(live)
	g.Expect(err).NotTo(HaveOccurred())
	after := parse[metav1.PartialObjectMetadata](t, string(data))
	g.Expect(after.ResourceVersion).To(Equal("7"))
	g.Expect(after.ManagedFields).To(HaveLen(4))
	g.Expect(OtherWriters(after)).To(BeEmpty())
	g.Expect(ourFields(after).WithPrefix(fieldpath.FieldNameElement("spec")).String()).To(Equal(".a\n.b\n.c"))
}

func TestAReplacementKeepsOthersMetadata(t *testing.T) {
	g := NewWithT(t)
	manifest := sealed(t, "key", "metadata: {labels: {a: ours}}")
	replacement := Replacement(
		manifest,
		object(t, "resourceVersion: '7', labels: {a: theirs, b: theirs}, annotations: {c: d}, finalizers: [e]"),
	)
	g.Expect(replacement.GetLabels()).To(Equal(map[string]string{"a": "ours", "b": "theirs"}))
	g.Expect(replacement.GetAnnotations()).To(And(HaveKey("c"), HaveKey(DigestAnnotation)))
	g.Expect(replacement.GetFinalizers()).To(ConsistOf("e"))
	g.Expect(replacement.GetResourceVersion()).To(Equal("7"))
	g.Expect(manifest.GetLabels()).To(HaveLen(1))
}

func TestDropRepeatsKeepsTheLastAndLeavesItsInputAlone(t *testing.T) {
	g := NewWithT(t)
	written := parse[corev1.PodSpec](
		t,
		"{imagePullSecrets: [{name: a}, {name: a}], containers: [{env: [{name: a, value: x}, {name: b}, {name: a}]}]}",
	)
	pod := *written
	DropRepeats(&pod)
	g.Expect(&pod).
		To(Equal(parse[corev1.PodSpec](t, "{imagePullSecrets: [{name: a}], containers: [{env: [{name: b}, {name: a}]}]}")))
	g.Expect(written.Containers[0].Env).To(HaveLen(3))
}
