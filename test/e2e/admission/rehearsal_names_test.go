package admission_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAStrangerWithAPodsNameIsRefusedButAnOrphanIsAdopted(t *testing.T) {
	t.Parallel()
	s, manifest := suite.Scope(t), database("main: {"+image+"}")
	s.Apply(barePod("db-standalone-0"))
	s.Expect(s.Refused(manifest)).
		To(And(ContainSubstring(`metadata.name: Pod "db-standalone-0" exists`), ContainSubstring("[name-taken]")))

	s.Run("delete", "pod/db-standalone-0")
	s.Apply(manifest)
	s.AwaitReady("gts/db")
	labels := s.Run("get", "pod/db-standalone-0", "-o", "jsonpath={.metadata.labels}")
	elsewhere := suite.Scope(t)
	elsewhere.Apply(strings.Replace(barePod("db-standalone-0"), "metadata: {", "metadata: {labels: "+labels+", ", 1))
	elsewhere.Apply(manifest)
	elsewhere.AwaitReady("gts/db")
}

func TestOnlyThePodsThatAnUpdateAddsNeedFreeNames(t *testing.T) {
	t.Parallel()
	s := suite.In(t, packages)
	scaled := func(spec string) string {
		return servicePackage(s, "scaled",
			"workload: {statefulSets: [{name: scaled, spec: "+workloadSpec("scaled", spec)+"}]}")
	}
	s.Apply(barePod("scaled-2") + "---\n" + barePod("scaled-01"))
	s.Expect(s.Refused(scaled("replicas: 3"))).To(ContainSubstring(`Pod "scaled-2" exists`))
	s.Apply(scaled("replicas: 2"))
	s.AwaitReady("sp/scaled")
	s.Expect(s.Refused(scaled("replicas: 3"))).To(ContainSubstring(`Pod "scaled-2" exists`))
	s.Expect(s.Refused(scaled("replicas: 2, ordinals: {start: 1}"))).To(ContainSubstring(`Pod "scaled-2" exists`))
	s.Apply(scaled("replicas: 2, ordinals: {start: 3}"))
}

func TestEachNodesInstanceNeedsFreeNames(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	instance := func(node string) string { return fmt.Sprintf("%s-%.4x", s.Namespace, sha256.Sum256([]byte(node))) }
	stranger := func(node string) string {
		return fmt.Sprintf("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: %s}, spec: %s}", instance(node),
			workloadSpec("theirs", "replicas: 0"))
	}
	onNode := func(operator, node, spec string) string {
		terms := fmt.Sprintf("nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: %s, values: [%s]}]}], ",
			operator, node)
		return strings.Replace(persistence(s, workloadSpec("db", spec)), "statefulSet:", terms+"statefulSet:", 1)
	}
	s.Apply(stranger("node-1"))
	s.Apply(barePod(instance("node-2") + "-1"))
	setTaken := ContainSubstring("spec.statefulSet.metadata.name: StatefulSet %q exists", instance("node-1"))
	podTaken := ContainSubstring(`spec.statefulSet.metadata.name: Pod "%s-1" exists`, instance("node-2"))
	s.Expect(s.Refused(onNode("NotIn", "node-3", "replicas: 2"))).
		To(And(ContainSubstring("2 problems"), setTaken, podTaken))

	s.Apply(onNode("NotIn", "node-1", "replicas: 1"))
	s.AwaitReady("persistence/p")
	s.Expect(s.Refused(onNode("NotIn", "node-3", "replicas: 1"))).To(setTaken)
	s.Expect(s.Refused(onNode("NotIn", "node-1", "replicas: 2"))).To(podTaken)
}
