package policies_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

// tried returns a function, for Eventually, that runs kubectl whether or not it succeeds.
func tried(s *e2e.Scope, args ...string) func() string {
	return func() string {
		output, _ := s.Try("", args...)
		return output
	}
}

func TestAScaleIsJudgedAsTheUpdateThatItAmountsTo(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(deployment("web", "app:1", ""))
	enforce(s, inNamespace(s, "{apiVersion: apps/v1, kind: Deployment}",
		`deny["replicas"] contains {"path": ["spec", "replicas"], "message": `+
			`"is too many"} if input.object.spec.replicas > 3`),
		strings.Replace(deployment("big", "app:1", ""), "replicas: 1", "replicas: 4", 1))
	s.Expect(tried(s, "scale", "deployment/web", "--replicas=4")()).
		To(ContainSubstring(`Deployment "web" has 1 problem:` + "\n  spec.replicas: is too many"))
	s.Run("scale", "deployment/web", "--replicas=0")
}

func TestAScaleOfACustomResourceSetsTheFieldThatItsCRDNames(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Run("patch", "crd", "widgets."+w.group, "--type=json", "-p",
		`[{op: add, path: /spec/versions/0/subresources/scale,
  value: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}]`)
	w.Apply(w.widget("w", "size: 1"))
	scale := tried(w.Scope, "patch", "widgets."+w.group, "w", "--subresource=scale", "--type=merge", "-p",
		`{"spec": {"replicas": 11}}`, "--dry-run=server")

	// Without the right to read the object, only a rule that may read the number stops a scale.
	w.Apply(w.policy("enforce", always))
	w.Eventually(scale).Should(HavePrefix(`Warning: Widget "w": not checked: the policies on Widget`))
	w.Apply(w.policy("enforce", tooBig))
	w.Eventually(scale).Should(MatchRegexp("could not be judged.*forbidden"))
	w.Eventually(ready(w.Scope, w.group)).Should(ContainSubstring("for judging its scale"))

	w.Apply(grant(w.group, w.group, "widgets"))
	w.Eventually(scale).Should(ContainSubstring("spec.size: is too big"))
}

func TestADebugContainerAndAResizeAreJudged(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	pod := func(name, cpu string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s},\n"+
			"spec: {schedulerName: none, containers: [{name: a, image: a, resources: {requests: {cpu: %s}}}]}}", name, cpu)
	}
	s.Apply(pod("p", "10m"))
	enforce(s, inNamespace(s, pods, `
deny["debug"] contains {"path": ["spec", "ephemeralContainers", i], "message": "is not allowed"} if {
	some i, _ in input.object.spec.ephemeralContainers
}
deny["cpu"] contains {"path": ["spec"], "message": "is greedy"} if {
	input.object.spec.containers[0].resources.requests.cpu == "2"
}`), pod("greedy", "2"))

	s.Expect(tried(s, "debug", "p", "--image=busybox", "--profile=general")()).
		To(ContainSubstring("spec.ephemeralContainers[0]: is not allowed"))
	s.Expect(tried(s, "patch", "pod", "p", "--subresource=resize", "-p",
		`{"spec": {"containers": [{"name": "a", "resources": {"requests": {"cpu": 2}}}]}}`)()).
		To(ContainSubstring("is greedy"))
}
