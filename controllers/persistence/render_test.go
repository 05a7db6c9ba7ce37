package persistence

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), value)).To(Succeed())
	return value
}

func TestRender(t *testing.T) {
	g := NewWithT(t)
	const written = `
metadata: {name: p, namespace: shop}
spec:
  nameSubstitution: <name>
  statefulSet:
    metadata: {name: db, namespace: other, finalizers: [a/b], labels: {<name>: a-<name>-<name>}}
    spec:
      selector: {matchExpressions: [{key: <name>, operator: DoesNotExist}]}
      template:
        spec:
          affinity:
            podAffinity: {}
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}, {}]`
	p := parse[persistence](t, written)
	children, err := render(p, []placement{{"first", "db-0"}, {"second", "db-1"}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(p).To(Equal(parse[persistence](t, written)))
	g.Expect(children[1].Object).To(BeComparableTo(parse[appsv1.StatefulSet](t, `
metadata: {name: db-1, namespace: shop, labels: {db-1: a-db-1-db-1},
  annotations: {persistence.edge.ncr.com/node: second}}
spec:
  selector: {matchLabels: &own {persistence.edge.ncr.com/instance: db-1},
    matchExpressions: [{key: db-1, operator: DoesNotExist}]}
  template:
    metadata: {labels: *own}
    spec:
      affinity:
        podAffinity: {}
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: a, operator: Exists}
                  - &new {key: node.ncr.com/db, operator: In, values: [db-1]}
                  - &old {key: edge.node.com/db, operator: In, values: [db-1]}
              - matchExpressions: [*new, *old]`)))
}

func TestRenderCreatesWhatTheTemplateLacks(t *testing.T) {
	g := NewWithT(t)
	children, err := render(
		parse[persistence](t, `spec: {statefulSet: {metadata: {name: db}}}`),
		[]placement{{"node", "db-0"}},
	)
	g.Expect(err).NotTo(HaveOccurred())
	spec := children[0].Object.(*appsv1.StatefulSet).Spec
	g.Expect(spec.Selector.MatchLabels).To(HaveKeyWithValue(instanceLabel, "db-0"))
	g.Expect(spec.Template.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).
		To(ConsistOf(HaveField("MatchExpressions", HaveLen(2))))
}

func TestASubstitutionThatBreaksAValueFails(t *testing.T) {
	_, err := render(parse[persistence](t, `
spec: {nameSubstitution: Gi, statefulSet: {spec: {template: {spec: {overhead: {memory: 1Gi}}}}}}`),
		[]placement{{"node", "db-0"}})
	NewWithT(t).Expect(err).To(HaveField("Reason", reasonNameSubstitutionFailed))
}
