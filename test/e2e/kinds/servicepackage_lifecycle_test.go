package kinds_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/kappital/v1alpha1"
	"upfront.dev/upfront/test/cluster"
)

// phases returns a function that lists the phases that the package has gone through since this call.
func (p pack) phases() func() []string {
	p.T.Helper()
	watcher, err := client.NewWithWatch(p.Config, client.Options{})
	p.Expect(err).NotTo(HaveOccurred())
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ServicePackageList"))
	p.Expect(watcher.List(p.T.Context(), list)).To(Succeed())
	options := &client.ListOptions{
		Namespace: packageNamespace, Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()},
	}
	watch, err := watcher.Watch(p.T.Context(), list, options, client.MatchingFields{"metadata.name": p.name})
	p.Expect(err).NotTo(HaveOccurred())
	p.T.Cleanup(watch.Stop)
	var seen []string
	return func() []string {
		select {
		case event := <-watch.ResultChan():
			if phase, found, _ := unstructured.NestedString(event.Object.(*unstructured.Unstructured).Object, "status",
				"phase"); found {
				seen = slices.Compact(append(seen, phase))
			}
		default:
		}
		return seen
	}
}

func TestAPackageGoesThroughEveryPhase(t *testing.T) {
	t.Parallel()
	p := newPack(t, "phases")
	phases := p.phases()
	for _, version := range []string{"1", "2", "", "3"} {
		p.install(version, account("NAME", readPods))
		if version == "" {
			p.Expect(p.state()).To(Equal("Deleted//"))
			p.Expect(p.children()).To(BeEmpty())
		}
	}
	p.Expect(p.children()).To(HaveLen(3))
	p.Run("delete", p.object)
	p.Eventually(phases).Should(Equal([]string{
		"Pending", "Succeeded", "Running", "Upgrading", "Succeeded", "Running", "Deleting", "Deleted",
		"Pending", "Succeeded", "Running", "Deleting",
	}))
}

func TestAnUpgradePrunesAndDeletionLeavesOnlyCRDs(t *testing.T) {
	t.Parallel()
	p := newPack(t, "prune")
	p.install("1", crd("type: object"), account("NAME-a", readPods), workload("deployments", "serviceAccountName: NAME-a"))
	p.install("2", crd("type: object, description: new"), account("NAME-b", ""), workload("daemonSets", ""))
	p.Expect(p.children()).To(ConsistOf(
		"ServiceAccount/prune-b", "ClusterRole/prune-cr-prune-b", "ClusterRoleBinding/prune-crb-prune-b", "DaemonSet/prune"))
	p.install("3", account("NAME-b", readPods))
	p.Run("delete", p.object)
	p.Expect(p.children()).To(BeEmpty())
	p.Expect(p.Field("crd/lamps.prune.example.com", "{..openAPIV3Schema.description}")()).To(Equal("new"))
}

func TestAPackagesDriftIsRepairedAndOthersFieldsStay(t *testing.T) {
	t.Parallel()
	p := newPack(t, "drift")
	p.install("1", account("NAME", readPods), workload("deployments", ""))
	p.Run("label", "deployment/drift", "team=a")
	p.Run("set", "image", "deployment/drift", "main=other:1")
	p.Run("delete", "clusterrolebinding/drift-crb-drift", "--wait=false")
	p.Eventually(p.Field("deployment/drift", "{.metadata.labels.team} {..image}")).Should(Equal("a a:1"))
	p.Eventually(p.children).Should(ContainElement("ClusterRoleBinding/drift-crb-drift"))

	p.Expect(p.Apply(p.manifest("1", account("NAME", "")))).To(ContainSubstring("[same-version]"))
	p.Eventually(p.Field("clusterrole/drift-cr-drift", "{.rules[*].verbs}")).Should(BeEmpty())
	p.Run("patch", "clusterrole/drift-cr-drift", "--type=merge", "-p",
		`{"rules": [{"verbs": ["get"], "nonResourceURLs": ["/a"]}]}`)
	p.Eventually(p.Field("clusterrole/drift-cr-drift", "{.rules[*].verbs}")).Should(BeEmpty())
}

func TestHealthFollowsReadiness(t *testing.T) {
	t.Parallel()
	p := newPack(t, "health")
	p.install("1", fmt.Sprintf("workload: {statefulSets: [{name: NAME, spec: %s}], daemonSets: [{name: NAME, spec: %s}]}",
		workloadSpec("NAME-store", ""), workloadSpec("NAME-agent", "")))
	p.Run("annotate", "pod/health-0", cluster.UnreadyAnnotation+"=true")
	p.Eventually(p.state).Should(Equal(`Unknown/1/StatefulSet "health" has 0 of 1 pods ready`))
	agent := p.Run("get", "pods", "-l", "app=health-agent", "-o", "jsonpath={.items[0].metadata.name}")
	p.Run("annotate", "pod", agent, cluster.UnreadyAnnotation+"=true")
	p.Eventually(p.state).Should(
		Equal(`Failed/1/DaemonSet "health" has 2 of 3 pods ready; StatefulSet "health" has 0 of 1 pods ready`),
	)
}

func TestAnUpgradeMayLeaveRollingUpdatesBehind(t *testing.T) {
	t.Parallel()
	p := newPack(t, "recreate")
	rolling := workload("deployments", "")
	p.install("1", rolling)
	p.Run("label", "deployment/recreate", "theirs=kept")
	p.install("2", strings.Replace(rolling, "spec: {", "spec: {strategy: {type: Recreate}, ", 1))
	strategy := p.Field("deployment/recreate", "{.spec.strategy.type} {.metadata.labels.theirs}")
	p.Expect(strategy()).To(Equal("Recreate kept"))
	p.install("3", rolling)
	p.Expect(strategy()).To(Equal("RollingUpdate kept"))
}
