package e2e

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/test/cluster"
)

// NudgeAnnotation is changed on a resource to bring about a pass over it.
const NudgeAnnotation = "example.com/nudge"

// Nudge returns a patch that sets NudgeAnnotation to a new value.
func Nudge() client.Patch {
	return client.RawPatch(types.MergePatchType,
		fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, NudgeAnnotation, rand.Text()))
}

// Passes returns the number of passes that upfront has finished over resources of a kind.
func (s *Scope) Passes(kind string) float64 {
	s.T.Helper()
	return s.Metric(s.T, fmt.Sprintf(`upfront_reconciles_total\{kind=%q`, kind))
}

// AwaitIdle waits for a moment at which no controller of upfront has work, either queued or under way.
func (s *Scope) AwaitIdle() {
	s.T.Helper()
	s.Eventually(s.Metric).WithArguments(s.T, `(?:workqueue_depth|controller_runtime_active_workers)\{`).Should(BeZero())
}

// AwaitLeader waits until one of the replicas leads, and returns its index.
func (s *Scope) AwaitLeader(replicas []*cluster.Replica) (leader int) {
	s.T.Helper()
	s.Eventually(func() int {
		leader = slices.IndexFunc(replicas, func(r *cluster.Replica) bool {
			metrics, _ := r.Metrics(s.T.Context())
			return strings.Contains(metrics, `leader_election_master_status{name="upfront"} 1`)
		})
		return leader
	}).ShouldNot(Equal(-1))
	return leader
}

// Settle waits until nothing is left to do in the namespace: Kubernetes is done with its
// workloads, and a pass over each of its resources writes nothing.
func (s *Scope) Settle() {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		s.expectWorkloadsAtRest(g)
		writes := s.Writes()
		for _, kind := range builtin.Kinds {
			s.passOver(kind)
		}
		s.AwaitIdle()
		g.Expect(writes()).To(BeEmpty())
	}).MustPassRepeatedly(2).Should(Succeed())
}

// ExpectIdlePass makes upfront pass over an object such as "gts/db" of a kind, and
// expects no write. It counts the kind's passes, so its test must not be parallel.
func (s *Scope) ExpectIdlePass(kind, object string) {
	s.T.Helper()
	s.Settle()
	before, writes := s.Passes(kind), s.Writes()
	s.Run("annotate", "--overwrite", object, NudgeAnnotation+"="+rand.Text())
	s.Eventually(s.Passes).WithArguments(kind).Should(BeNumerically(">", before))
	s.AwaitIdle()
	s.Expect(writes()).To(BeEmpty())
}

// passOver does at once what a pass that has been put off would do. No queue's depth shows such a pass.
func (s *Scope) passOver(kind builtin.Kind) {
	s.T.Helper()
	var resources metav1.PartialObjectMetadataList
	resources.SetGroupVersionKind(kind.GroupVersionKind())
	err := s.Client.List(s.T.Context(), &resources, client.InNamespace(s.Namespace))
	if meta.IsNoMatchError(err) {
		// The kind is off.
		return
	}
	s.Expect(err).NotTo(HaveOccurred())
	want := s.Passes(kind.Name())
	for _, resource := range resources.Items {
		if resource.DeletionTimestamp == nil {
			s.Expect(s.Client.Patch(s.T.Context(), &resource, Nudge())).To(Succeed())
			want++
		}
	}
	s.Eventually(s.Passes).WithArguments(kind.Name()).Should(BeNumerically(">=", want))
}

// expectWorkloadsAtRest expects that each pod runs or fits no node, and that each workload's status is current.
func (s *Scope) expectWorkloadsAtRest(g Gomega) {
	var (
		pods        corev1.PodList
		sets        appsv1.StatefulSetList
		daemons     appsv1.DaemonSetList
		deployments appsv1.DeploymentList
	)
	for _, list := range []client.ObjectList{&sets, &daemons, &deployments, &pods} {
		g.Expect(s.Client.List(s.T.Context(), list, client.InNamespace(s.Namespace))).To(Succeed())
	}
	for _, pod := range pods.Items {
		unschedulable := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Reason == corev1.PodReasonUnschedulable
		})
		g.Expect(pod.DeletionTimestamp == nil && (unschedulable || pod.Status.Phase == corev1.PodRunning)).
			To(BeTrue(), "pod %s is on its way", pod.Name)
	}
	expectCurrent := func(workload metav1.ObjectMeta, selector *metav1.LabelSelector, observed int64, ready int32) {
		selects, err := metav1.LabelSelectorAsSelector(selector)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(observed).To(Equal(workload.Generation), workload.Name)
		g.Expect(slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool {
			return !strings.HasPrefix(pod.Name, workload.Name+"-") || !selects.Matches(labels.Set(pod.Labels)) ||
				!controllers.PodReady(&pod)
		})).To(HaveLen(int(ready)), workload.Name)
	}
	for _, w := range sets.Items {
		expectCurrent(w.ObjectMeta, w.Spec.Selector, w.Status.ObservedGeneration, w.Status.ReadyReplicas)
	}
	for _, w := range daemons.Items {
		expectCurrent(w.ObjectMeta, w.Spec.Selector, w.Status.ObservedGeneration, w.Status.NumberReady)
	}
	for _, w := range deployments.Items {
		expectCurrent(w.ObjectMeta, w.Spec.Selector, w.Status.ObservedGeneration, w.Status.ReadyReplicas)
	}
}
