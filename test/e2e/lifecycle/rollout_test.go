package lifecycle_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
)

const nowhere = "nodeSelector: {disk: none}"

func (s subject) ready() (string, error) {
	return s.Field(s.object, `{range .status.conditions[?(@.type=="Ready")]}{.status} {.reason}: {.message}{end}`)()
}

func (s subject) podsStarted() (string, error) {
	return s.Field(s.object, `{range .status.conditions[?(@.type=="PodsStarted")]}{.status} {.reason}: {.message}{end}`)()
}

// misplaced lists the pods that have the selector that no node matches.
func (s subject) misplaced() (pods []string) {
	for _, pod := range s.list("pods") {
		if pod.Object["spec"].(map[string]any)["nodeSelector"] != nil && pod.GetDeletionTimestamp() == nil {
			pods = append(pods, pod.GetName())
		}
	}
	return pods
}

func TestAMendedSpecReachesAStuckPod(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(subject){
		"after a good spec": func(s subject) { s.converge(); s.awaitPods() },
		"from the start":    func(subject) {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forEach(t, []kind{database, persistence, servicePackage}, func(s subject) {
				begin(s)
				s.Apply(s.manifest("POD", nowhere))
				s.Eventually(s.misplaced).ShouldNot(BeEmpty())
				s.converge()
				s.Expect(s.misplaced()).To(BeEmpty())
				s.awaitPods()
				s.Eventually(s.podsStarted).Should(BeEmpty())
			})
		})
	}
}

func TestTheStatusSaysWhyAPodIsNotScheduled(t *testing.T) {
	t.Parallel()
	forEach(t, []kind{database, persistence, servicePackage}, func(s subject) {
		s.Apply(s.manifest("POD", nowhere))
		why := ContainSubstring("didn't match Pod's node affinity/selector")
		s.Eventually(s.podsStarted).Should(And(HavePrefix(`False PodNotScheduled: pod "`+s.name), why))
		if s.kind == persistence {
			s.Eventually(s.ready).Should(Equal("True ApplySuccess: successfully applied"))
		} else {
			s.Eventually(s.ready).Should(And(HavePrefix("False"), why))
		}
	})
}

func TestTheStatusSaysWhyAContainerWaits(t *testing.T) {
	t.Parallel()
	deployed := servicePackage
	deployed.spec = `workload: {deployments: [{name: NAME, spec: {` + podTemplate + `}}]}`
	forEach(t, []kind{database, engine, deployed}, func(s subject) {
		s.converge()
		pod := s.list("pods")[0].GetName()
		s.Run("annotate", "pod", pod, cluster.UnreadyAnnotation+"=true")
		s.Eventually(s.ready).Should(HavePrefix("False"))
		s.Run("patch", "pod", pod, "--subresource=status", "--type=json", "-p",
			`[{op: replace, path: /status/containerStatuses/0/state,
  value: {waiting: {reason: ImagePullBackOff, message: private}}}]`)
		s.Eventually(s.ready).Should(HaveSuffix(`of pod %q is waiting: ImagePullBackOff`, pod))
	})
}

func TestAStuckPodStaysWhereTheStrategyHoldsItBack(t *testing.T) {
	t.Parallel()
	for name, strategy := range map[string]string{
		"OnDelete": "{type: OnDelete}", "partition": "{rollingUpdate: {partition: 1}}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, persistence)
			held := []string{"volumeClaimTemplates:", "updateStrategy: " + strategy + ", volumeClaimTemplates:"}
			s.converge(append(held, "POD", nowhere)...)
			s.Eventually(s.misplaced).Should(HaveLen(3))
			before := s.identities("pods")()
			s.converge(held...)
			s.Expect(s.identities("pods")()).To(Equal(before))
			s.converge()
			s.Expect(s.misplaced()).To(BeEmpty())
		})
	}
}
