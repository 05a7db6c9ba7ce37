//go:build node

package node_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func TestTwoReplicasRunRestrictedAndWithinTheirMemoryLimit(t *testing.T) {
	s := suite.In(t, cluster.Namespace)
	_, err := s.Try("", "run", "unrestricted", "--image="+standInImage, "--dry-run=server")
	s.Expect(err).To(MatchError(ContainSubstring(`violates PodSecurity "restricted`)))

	for _, pod := range awaitTwoReplicas(s) {
		s.Expect(pod.Status.ContainerStatuses[0].RestartCount).To(BeZero())
		process := "/proc/" + processID(s, pod)
		status, err := os.ReadFile(process + "/status")
		s.Expect(strings.Split(string(status), "\n"), err).To(ContainElements(
			"Uid:\t65532\t65532\t65532\t65532", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"))

		limit := cgroupValue(s, process, "memory/memory.limit_in_bytes", "memory.max")
		peak := cgroupValue(s, process, "memory/memory.max_usage_in_bytes", "memory.peak")
		t.Logf("%s has used at most %d of %d MiB", pod.Name, peak>>20, limit>>20)
		s.Expect(limit).To(Equal(pod.Spec.Containers[0].Resources.Limits.Memory().Value()))
		// The kernel keeps the peak below the limit in any case, so ask for room to spare.
		s.Expect(peak).To(BeNumerically("<", limit/2))
	}
}

// awaitTwoReplicas waits until upfront's namespace has two pods, both ready.
func awaitTwoReplicas(s *e2e.Scope) (ready []corev1.Pod) {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		ready = readyPods(s)
		g.Expect(len(ready)).To(Equal(2), "ready pods")
		g.Expect(len(pods(s))).To(Equal(2), "all pods")
		g.Expect(ready).To(HaveEach(HaveField("DeletionTimestamp", BeNil())))
	}).Should(Succeed())
	return ready
}

func containerID(pod corev1.Pod) string {
	return strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
}

func processID(s *e2e.Scope, pod corev1.Pod) string {
	s.T.Helper()
	tasks, err := ctr(s.T.Context(), "tasks", "list")
	match := regexp.MustCompile(containerID(pod) + `\s+(\d+)`).FindStringSubmatch(tasks)
	s.Expect(match, err).NotTo(BeNil(), tasks)
	return match[1]
}

// cgroupValue reads a number as the process sees it, from the file of cgroup v1 or of v2.
func cgroupValue(s *e2e.Scope, process, v1, v2 string) int64 {
	s.T.Helper()
	read := func(file string) ([]byte, error) {
		return os.ReadFile(fmt.Sprintf("%s/root/sys/fs/cgroup/%s", process, file))
	}
	text, err := read(v1)
	if os.IsNotExist(err) {
		text, err = read(v2)
	}
	s.Expect(err).NotTo(HaveOccurred())
	value, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	s.Expect(err).NotTo(HaveOccurred())
	return value
}
