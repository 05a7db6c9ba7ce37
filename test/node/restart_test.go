//go:build node

package node_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const idleDatabase = `apiVersion: greptime.io/v1alpha1
kind: GreptimeDBStandalone
metadata: {name: load}
spec: {replicas: 0, base: {main: {image: "` + standInImage + `"}}}`

// writer returns a function that changes a resource's spec, which calls both fail-closed webhooks.
func writer(s *e2e.Scope) func(context.Context, int) error {
	s.Apply(idleDatabase)
	return func(ctx context.Context, round int) error {
		target := &v1alpha1.GreptimeDBStandalone{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "load"}}
		return s.Client.Patch(ctx, target,
			client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"version": "%d"}}`, round)))
	}
}

func TestARollingRestartFailsNoRequest(t *testing.T) {
	s, system := suite.Scope(t), suite.In(t, cluster.Namespace)
	before := awaitTwoReplicas(system)

	stop := s.Continuously(writer(s))
	system.Run("rollout", "restart", "deployment/upfront")
	s.Expect(awaitRollout(t.Context())).To(Succeed())
	after := awaitTwoReplicas(system)
	stop()

	s.Expect(after).To(HaveEach(HaveField("Name", Not(BeElementOf(before[0].Name, before[1].Name)))))
	awaitConverged(s)
}

func TestDeletingAPodFailsNoRequest(t *testing.T) {
	s, system := suite.Scope(t), suite.In(t, cluster.Namespace)
	stop := s.Continuously(writer(s))
	// The API server keeps its connections, so either pod may have all the calls. Both go, the second by force.
	replicas := awaitTwoReplicas(system)
	for i, how := range [][]string{nil, {"--force", "--grace-period=0"}} {
		process := "/proc/" + processID(s, replicas[i])
		system.Run(append([]string{"delete", "pod", replicas[i].Name}, how...)...)
		s.Eventually(func() string { return process }).ShouldNot(BeADirectory())
		awaitTwoReplicas(system)
	}
	stop()
	awaitConverged(s)
}

// Nothing can drain after SIGKILL. Kubernetes goes on sending calls to the pod until the kubelet has noticed.
func TestACrashFailsRequestsOnlyUntilTheKubeletNotices(t *testing.T) {
	s, system := suite.Scope(t), suite.In(t, cluster.Namespace)
	victim, holder := leader(system)
	write := writer(s)
	var failed atomic.Int32
	stop := s.Continuously(func(ctx context.Context, round int) error {
		err := write(ctx, round)
		if err != nil && strings.Contains(err.Error(), "failed calling webhook") {
			failed.Add(1)
			return nil
		}
		return err
	})
	s.Expect(ctr(t.Context(), "tasks", "kill", "--signal=SIGKILL", containerID(victim))).Error().NotTo(HaveOccurred())
	s.Eventually(func(g Gomega) {
		status := e2e.Get[corev1.Pod](system, victim.Name).Status.ContainerStatuses[0]
		g.Expect(status.RestartCount).To(BeEquivalentTo(1))
		g.Expect(isRoutedTo(system, victim)).To(Equal(status.Ready))
	}).Should(Succeed())
	stop()
	t.Logf("%d requests failed", failed.Load())

	stop = s.Continuously(write)
	awaitTwoReplicas(system)
	// This waits for the dead leader's Lease to run out.
	s.Eventually(func() string { return leaseHolder(system) }).ShouldNot(Equal(holder))
	stop()
	awaitConverged(s)
}

// leader returns the pod that leads, and its name in the Lease.
func leader(s *e2e.Scope) (pod corev1.Pod, holder string) {
	s.T.Helper()
	replicas := awaitTwoReplicas(s)
	s.Eventually(func(g Gomega) {
		holder = leaseHolder(s)
		g.Expect(replicas).To(ContainElement(Satisfy(func(p corev1.Pod) bool {
			return strings.HasPrefix(holder, p.Name+"_")
		}), &pod))
	}).Should(Succeed())
	return pod, holder
}

func leaseHolder(s *e2e.Scope) string {
	return ptr.Deref(e2e.Get[coordinationv1.Lease](s, "upfront").Spec.HolderIdentity, "")
}

// isRoutedTo reports whether a pod is a ready endpoint of its Service.
func isRoutedTo(s *e2e.Scope, pod corev1.Pod) bool {
	s.T.Helper()
	var list discoveryv1.EndpointSliceList
	s.Expect(s.Client.List(s.T.Context(), &list, client.InNamespace(s.Namespace))).To(Succeed())
	for _, slice := range list.Items {
		for _, endpoint := range slice.Endpoints {
			if endpoint.TargetRef.UID == pod.UID && *endpoint.Conditions.Ready {
				return true
			}
		}
	}
	return false
}

// awaitConverged waits until some replica leads, and has acted on the writer's last change.
func awaitConverged(s *e2e.Scope) {
	s.T.Helper()
	s.Eventually(func() int64 {
		db := e2e.Get[v1alpha1.GreptimeDBStandalone](s, "load")
		return db.Generation - db.Status.ObservedGeneration
	}).Should(BeZero())
}
