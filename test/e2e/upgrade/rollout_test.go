package upgrade_test

import (
	"slices"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// replica is a process, and a pod that lasts as long. The Deployment's own pods are simulated, and roll at once.
type replica struct {
	*cluster.Replica

	pod *corev1.Pod
}

func startReplica(s *e2e.Scope, binary string) replica {
	s.T.Helper()
	template := e2e.Get[appsv1.Deployment](s.In(s.T, cluster.Namespace), "upfront").Spec.Template
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.GenerateName = cluster.Namespace, "process-"
	s.Expect(s.Client.Create(s.T.Context(), pod)).To(Succeed())
	process, err := s.StartReplicaOf(s.T.Context(), binary)
	s.Expect(err).NotTo(HaveOccurred())
	return replica{process, pod}
}

// followLeader makes the leader the replica that the scope asks.
func followLeader(s *e2e.Scope, replicas []replica) {
	s.T.Helper()
	var processes []*cluster.Replica
	for _, r := range replicas {
		processes = append(processes, r.Replica)
	}
	s.Upfront = processes[s.AwaitLeader(processes)]
}

// rollOut replaces the replicas one at a time, and has each mix of them serve every kind of request.
// The old leader goes last, so that it also meets what the new replicas admit.
func rollOut(t *traffic, replicas []replica, binary string) {
	t.awaitEveryRequest()
	if replicas[0].Replica == t.Upfront {
		slices.Reverse(replicas)
	}
	for i, old := range replicas {
		replicas[i] = startReplica(t.Scope, binary)
		old.Terminate()
		t.Expect(t.Client.Delete(t.T.Context(), old.pod)).To(Succeed())
		t.awaitEveryRequest()
	}
	followLeader(t.Scope, replicas)
}
