package persistence_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/rego"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/controllers/persistence"
	"upfront.dev/upfront/policies"
)

// With "name" substituted, the last pod label's key becomes that of the one before it.
const awkward = `
spec:
  statefulSet:
    metadata:
      name: db
      annotations: {"0": name, a/name~1: "<name> & \"name\": \\name", labels: namename, é: aaa}
    spec:
      serviceName: name
      selector: {matchLabels: {name: labels}}
      template:
        metadata: {labels: {name: a, db-936934db-x: first, name-x: second}}
        spec:
          nodeSelector: {name: é}
          terminationGracePeriodSeconds: 9007199254740993
          containers: [{name: name, args: [name, "", "<name>"], resources: {limits: {example.com/name: "1"}}}]
`

func TestThePolicyAndTheReconcilerSubstituteAlike(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	source, err := policies.Source("kinds/persistence")
	g.Expect(err).NotTo(HaveOccurred())
	options := []func(*rego.Rego){rego.Query("data.persistence.template.value"), rego.StrictBuiltinErrors(true)}
	for name, module := range source.Modules {
		options = append(options, rego.Module(name, module))
	}
	query, err := rego.New(options...).PrepareForEval(t.Context())
	g.Expect(err).NotTo(HaveOccurred())

	for _, text := range []string{"name", "labels", "<name>", "&", `"`, `\`, `":`, "aa", "é", "0", "db", "absent"} {
		object := &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte("kind: Persistence"+awkward), object)).To(Succeed())
		g.Expect(unstructured.SetNestedField(object.Object, text, "spec", "nameSubstitution")).To(Succeed())

		results, err := query.Eval(t.Context(), rego.EvalInput(map[string]any{"object": object.Object}))
		g.Expect(results, err).To(HaveLen(1), text)
		encoded, err := json.Marshal(results[0].Expressions[0].Value)
		g.Expect(err).NotTo(HaveOccurred())
		var judged appsv1.StatefulSet
		g.Expect(yaml.UnmarshalStrict(encoded, &judged)).To(Succeed(), text)

		_, children, err := persistence.New().Preview(object)
		g.Expect(children, err).To(HaveLen(1), text)
		rendered := children[0].Object.(*appsv1.StatefulSet)
		delete(rendered.Annotations, "persistence.edge.ncr.com/node")
		delete(rendered.Spec.Selector.MatchLabels, instanceLabel)
		delete(rendered.Spec.Template.Labels, instanceLabel)
		rendered.Spec.Template.Spec.Affinity = nil

		g.Expect(rendered.Annotations).To(Equal(judged.Annotations), text)
		g.Expect(rendered.Spec).To(BeComparableTo(judged.Spec), text)
	}
}
