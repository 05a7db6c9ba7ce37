package kinds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/test/e2e"
)

const versions = `{range .items[*]}{.metadata.name} {.metadata.resourceVersion}, {end}`

func workloadRecord(name, metadata string) string {
	return fmt.Sprintf("---\napiVersion: cozystack.io/v1alpha1\nkind: Workload\nmetadata: {name: %s, %s}\n"+
		"status: {kind: old, resources: {cpu: 1}}\n", name, metadata)
}

func labelledFor(monitor string) string {
	return "labels: {workloads.cozystack.io/monitor: " + monitor + "}"
}

func ownedBy(s *e2e.Scope, kind, name string, controller bool) string {
	s.T.Helper()
	identity := s.Run("get", kind, name, "-o", "jsonpath=apiVersion: {.apiVersion}, uid: {.metadata.uid}")
	return fmt.Sprintf("ownerReferences: [{kind: %s, name: %s, controller: %t, %s}]", kind, name, controller, identity)
}

// copyOf creates a Workload from another, with all that can be sent along but the fields that it drops.
func copyOf(s *e2e.Scope, original, name string, dropped ...[]string) {
	s.T.Helper()
	object := &unstructured.Unstructured{}
	s.Expect(object.UnmarshalJSON([]byte(s.Run("get", "workload", original, "-o", "json", "--show-managed-fields")))).
		To(Succeed())
	object.SetName(name)
	object.SetResourceVersion("")
	for _, field := range dropped {
		unstructured.RemoveNestedField(object.Object, field...)
	}
	s.Expect(s.Client.Create(s.T.Context(), object)).To(Succeed())
}

// It waits for all of upfront to be idle, so it is not parallel.
func TestOnlyWhatUpfrontMadeOrAdoptedIsDeleted(t *testing.T) {
	s := suite.Scope(t)
	s.Apply(pod("made", "app: a") + pod("restored", "app: a") + pod("untracked", "app: a") + pod("other", "app: b"))
	s.Apply(workloadRecord("pod-restored", labelledFor("m")) +
		workloadRecord("pod-untracked", ownedBy(s, "Pod", "untracked", false)))
	s.Run("patch", "workload/pod-untracked", "--type=merge", "-p", `{"metadata": {"managedFields": [{}]}}`)
	s.Apply(monitor("m", "kind: new, selector: {app: a}"))
	s.Eventually(s.Field("workloads", "{.items[*].status.kind}")).Should(Equal("new new new"))

	s.Apply(workloadRecord("by-hand", "") + workloadRecord("bucket-a", labelledFor("m")) +
		workloadRecord("pod-other", ownedBy(s, "Pod", "other", false)))
	copyOf(s, "pod-made", "copy")
	copyOf(s, "pod-made", "copy-of-a-part", []string{"metadata", "ownerReferences"}, []string{"status"})
	copyOf(s, "pod-restored", "copy-of-adopted")
	s.Settle()
	s.AwaitReady("workloadmonitor/m")
	s.Run("delete", "workloadmonitor/m")
	left := s.Field("workloads", names)
	const foreign = "bucket-a by-hand copy copy-of-a-part copy-of-adopted pod-other"
	s.Eventually(left).Should(Equal(foreign))
	s.Consistently(left).Should(Equal(foreign))

	files, err := filepath.Glob(filepath.Join(s.Dir, "upfront-*.log"))
	s.Expect(err).NotTo(HaveOccurred())
	var logged []byte
	for _, name := range files {
		text, err := os.ReadFile(name)
		s.Expect(err).NotTo(HaveOccurred())
		logged = append(logged, text...)
	}
	s.Expect(string(logged)).To(MatchRegexp(`Deleted a Workload.*` + s.Namespace + `.*pod-made`))
}

// The first release set no annotation, and each wrote under the same field manager.
func TestWhatEarlierReleasesMadeIsCleanedUp(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	annotated := labelledFor("m") + ", annotations: {upfront.dev/managed-labels: workloads.cozystack.io/monitor}"
	_, err := s.Try(workloadRecord("pod-a", labelledFor("m"))+workloadRecord("pod-b", annotated), "create",
		"--field-manager=upfront", "-f", "-")
	s.Expect(err).NotTo(HaveOccurred())
	s.Eventually(s.Field("workloads", names)).Should(BeEmpty())
}

func TestAForeignWorkloadWithARecordsNameIsToldAndKept(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "configmap", "rival")
	s.Apply(pod("a", "app: a") + pod("b", "app: a") + pod("c", "app: a"))
	s.Apply(workloadRecord("pod-a", "") +
		workloadRecord("pod-b", labelledFor("m")+", "+ownedBy(s, "ConfigMap", "rival", true)))
	before, err := s.Field("workloads", versions)()
	s.Expect(err).NotTo(HaveOccurred())

	s.Apply(monitor("m", "selector: {app: a}"))
	stalled := s.Field("workloadmonitor/m",
		counts+` {range .status.conditions[?(@.type=="Stalled")]}{.reason}: {.message}{end}`)
	s.Eventually(stalled).Should(MatchRegexp(`^3/3 true WorkloadNameTaken: Workload "pod-a" is not upfront's.*2 in all`))
	s.Eventually(s.Field("workloads", versions)).Should(HavePrefix(before + " pod-c "))

	s.Run("delete", "workload/pod-a", "--wait=false")
	s.Eventually(stalled).Should(ContainSubstring(`Workload "pod-b"`))
	s.Run("label", "pod/b", "app-")
	s.AwaitReady("workloadmonitor/m")
	s.Expect(s.Field("workloads", "{.items[*].status.kind}")()).To(ContainSubstring("old"))
	s.Expect(s.Field("workloads", names)()).To(Equal("pod-a pod-b pod-c"))
}
