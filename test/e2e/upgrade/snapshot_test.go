package upgrade_test

import (
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const childTypes = "statefulsets,daemonsets,deployments,replicasets,pods,persistentvolumeclaims,services," +
	"configmaps,secrets," +
	"serviceaccounts,workloads,podmonitors,servicemonitors"

// snapshot is the cluster at rest. Its maps are by UID, so an object that was made again is another.
type snapshot struct {
	stored, children map[types.UID]*unstructured.Unstructured
	nodeLabels       string
}

func takeSnapshot(s *e2e.Scope, stored []*unstructured.Unstructured) snapshot {
	taken := snapshot{
		stored: map[types.UID]*unstructured.Unstructured{}, children: map[types.UID]*unstructured.Unstructured{},
		nodeLabels: s.Run("get", "nodes", "-o", "jsonpath={.items[*].metadata.labels}"),
	}
	for _, object := range stored {
		live := object.DeepCopy()
		s.Expect(s.Client.Get(s.T.Context(), client.ObjectKeyFromObject(live), live)).To(Succeed())
		unstructured.RemoveNestedField(live.Object, "metadata", "annotations", e2e.NudgeAnnotation)
		taken.stored[live.GetUID()] = live
	}
	for _, query := range [][]string{
		{childTypes}, {childTypes, "--namespace", packageNamespace},
		{"clusterroles,clusterrolebindings", "--selector", "core.kappital.io/package"}, {"crds"},
	} {
		var list unstructured.UnstructuredList
		s.Expect(list.UnmarshalJSON([]byte(s.Run(append([]string{"get", "-o", "json"}, query...)...)))).To(Succeed())
		s.Expect(list.Items).NotTo(BeEmpty())
		for _, child := range list.Items {
			taken.children[child.GetUID()] = &child
		}
	}
	return taken
}

// expectNoFieldLost holds specs and metadata to their values, and statuses to their fields.
func expectNoFieldLost(s *e2e.Scope, before, after snapshot) {
	for uid, old := range before.stored {
		now, name := after.stored[uid], reference(old)
		s.Expect(now).NotTo(BeNil(), name)
		s.Expect(now.Object["spec"]).To(BeComparableTo(old.Object["spec"]), name)
		s.Expect(now.GetGeneration()).To(Equal(old.GetGeneration()), name)
		s.Expect(now.GetLabels()).To(Equal(old.GetLabels()), name)
		for key, value := range old.GetAnnotations() {
			s.Expect(now.GetAnnotations()).To(HaveKeyWithValue(key, value), name)
		}
		s.Expect(sets.List(fields("status", old.Object["status"]).Difference(fields("status", now.Object["status"])))).
			To(BeEmpty(), name)
	}
}

// fields returns the paths in value, without positions in lists.
func fields(path string, value any) sets.Set[string] {
	found := sets.New(path)
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			maps.Copy(found, fields(path+"."+key, item))
		}
	case []any:
		for _, item := range node {
			maps.Copy(found, fields(path+"[]", item))
		}
	}
	return found
}

// expectStampsHold expects that the release's stamps are valid today, and that nothing had to be judged again.
func expectStampsHold(s *e2e.Scope, resources []*unstructured.Unstructured, before, after snapshot) {
	key := e2e.Get[corev1.Secret](s.In(s.T, cluster.Namespace), "upfront-key").Data["key"]
	for _, resource := range resources {
		s.Expect(stamp.Valid(key, before.stored[resource.GetUID()])).To(BeTrue(), reference(resource))
		s.Expect(after.stored[resource.GetUID()].GetAnnotations()).
			NotTo(HaveKey(stamp.ResubmitAnnotation), reference(resource))
	}
}

// expectSameChildren expects that nothing but pods was deleted or made again, or lost an owner.
func expectSameChildren(s *e2e.Scope, before, after snapshot) {
	for uid, old := range before.children {
		if old.GetKind() == "Pod" {
			continue
		}
		now, name := after.children[uid], reference(old)
		s.Expect(now).NotTo(BeNil(), "%s is gone", name)
		s.Expect(now.GetDeletionTimestamp()).To(BeNil(), name)
		for _, owner := range old.GetOwnerReferences() {
			s.Expect(now.GetOwnerReferences()).To(ContainElement(owner), name)
		}
	}
	s.Expect(after.nodeLabels).To(Equal(before.nodeLabels))
}

// expectRestarts compares templates as well as pods, since a changed template restarts its pods sooner or later.
func expectRestarts(s *e2e.Scope, before, after snapshot, expectedRestarts map[string]string) {
	restarts, pods := map[string]string{}, 0
	name := func(object *unstructured.Unstructured) string { return object.GetKind() + "/" + object.GetName() }
	for uid, old := range before.children {
		if old.GetKind() != "Pod" {
			continue
		}
		pods++
		workload := before.workloadOf(old)
		if change := diff.Diff(template(workload), template(after.children[workload.GetUID()])); change != "" {
			restarts[name(workload)] = change
		} else if after.children[uid] == nil {
			restarts[name(workload)] = name(old) + " is gone"
		}
	}
	s.Expect(pods).NotTo(BeZero())
	for workload, change := range restarts {
		if _, expected := expectedRestarts[workload]; !expected {
			s.T.Errorf("%s restarts, and is not expected to:\n%s", workload, change)
		}
	}
	s.Expect(slices.Collect(maps.Keys(restarts))).
		To(ContainElements(slices.Collect(maps.Keys(expectedRestarts))), "a restart is expected in vain")
}

// workloadOf returns the topmost of the children that control a pod, or else the pod.
func (s snapshot) workloadOf(object *unstructured.Unstructured) *unstructured.Unstructured {
	if owner := metav1.GetControllerOf(object); owner != nil && s.children[owner.UID] != nil {
		return s.workloadOf(s.children[owner.UID])
	}
	return object
}

func template(workload *unstructured.Unstructured) map[string]any {
	if workload == nil {
		return nil
	}
	found, _, _ := unstructured.NestedMap(workload.Object, "spec", "template")
	return found
}

// expectCRDsUpgraded expects that the server has recognised each of the release's CRDs as its own.
func expectCRDsUpgraded(s *e2e.Scope) {
	releases := s.Run("get", "crds", "--selector=app.kubernetes.io/part-of=upfront", "-o",
		`jsonpath={range .items[*]}{.metadata.name}={.metadata.annotations.upfront\.dev/release} {end}`)
	s.Expect(strings.Fields(releases)).To(And(HaveLen(10), HaveEach(MatchRegexp(`=\d`))))
}
