package policies_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

const (
	pods        = "{apiVersion: v1, kind: Pod}"
	needsLimits = `deny["limits"] contains {"path": ["spec", "containers", i, "resources", "limits"],
	"message": "is required"} if {
	some i, container in input.object.spec.containers
	not container.resources.limits
}`
	barePod = "{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: a, image: a}]}}"
)

// inNamespace returns a Policy for a scope's namespace, which it is named after.
func inNamespace(s *e2e.Scope, kinds, rules string) string {
	s.T.Cleanup(func() {
		_, _ = suite.Kubectl(context.WithoutCancel(s.T.Context()), "", "delete", "policy", s.Namespace)
	})
	return policy(s.Namespace, "enforce", fmt.Sprintf("kinds: [%s], namespaces: [%s]", kinds, s.Namespace), rules)
}

func deployment(name, image, container string) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: 1
  selector: {matchLabels: {app: %[1]s}}
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, image: %[2]q, %[3]s}]}}
`, name, image, container)
}

func awaitRollout(s *e2e.Scope, name string) {
	s.T.Helper()
	s.Run("rollout", "status", "deployment/"+name, "--timeout="+e2e.Patience.String())
}

func TestARuleOnPodsIsToldAtTheWorkloadAndWhatIsAdmittedRollsOut(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(deployment("old", "app:1", ""))
	awaitRollout(s, "old")
	enforce(s, inNamespace(s, pods, needsLimits), barePod)

	s.Expect(s.Refused(deployment("new", "app:1", ""))).
		To(Equal(fmt.Sprintf("Deployment \"new\" has 1 problem:\n"+
			"  spec.template.spec.containers[0].resources.limits: is required [%s/limits]", s.Namespace)))
	s.Expect(tried(s, "create", "cronjob", "nightly", "--image=a", "--schedule=@daily")()).
		To(ContainSubstring("spec.jobTemplate.spec.template.spec.containers[0].resources.limits: is required"))

	s.Expect(s.Apply(deployment("old", "app:2", ""))).To(ContainSubstring("the stored object has this fault too"))
	awaitRollout(s, "old")

	s.Apply(exception(s, s.Namespace+"/limits", "kind: Deployment, name: new", time.Now().Add(time.Hour)))
	s.Eventually(reply(s, deployment("new", "app:1", ""))).Should(ContainSubstring("waives it"))
	s.Apply(deployment("new", "app:1", ""))
	awaitRollout(s, "new")
}

func TestAnOwnerThatAUserWritesExcusesNoPod(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(deployment("old", "app:1", ""))
	awaitRollout(s, "old")
	enforce(s, inNamespace(s, pods, needsLimits), barePod)
	owner := s.Run("get", "replicasets", "-o", "jsonpath=name: {.items[0].metadata.name}, uid: {.items[0].metadata.uid}")
	s.Refused(`{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: a}]},
  metadata: {name: p, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, controller: true, ` + owner + `}]}}`)
}

func TestAWorkloadIsNotRefusedForWhatAdmissionGivesItsPods(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	enforce(s, inNamespace(s, pods, needsLimits), deployment("web", "app:1", ""))
	s.Apply("{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: " +
		"{memory: 64Mi}}]}}")
	s.Eventually(reply(s, deployment("web", "app:1", ""))).Should(HaveSuffix("created (server dry run)"))
}

func TestADefaultOnPodsWorksOrItsAuthorIsTold(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("run", "old", "--image=a")
	s.Expect(s.Apply(inNamespace(s, pods,
		`needs.objects.ns := {"apiVersion": "v1", "kind": "Namespace", "name": input.object.metadata.namespace}
defaults contains {"path": ["metadata", "labels", "team"],
	"value": input.facts.objects.ns.items[0].metadata.labels.team}
defaults contains {"path": ["spec", "containers", 1], "value": {"name": "side", "image": "envoy"}}
defaults contains {"path": ["spec", "imagePullSecrets"], "value": [{"name": "corp"}]}`))).
		To(And(MatchRegexp(`line 3: this default reads input.facts.*\[default-ignored]`),
			MatchRegexp(`line 5: this default is for an item of a list`)))

	s.Eventually(reply(s, barePod, "-o", "jsonpath={.spec.imagePullSecrets[0].name}")).
		Should(And(ContainSubstring("[default-ignored]"), HaveSuffix("corp")))
	s.Run("label", "pod", "old", "a=b")
}

func TestAPodIsNotExcusedForWhatItsSiblingsCause(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(grant(s.Namespace, "", "pods"))
	s.Apply(deployment("web", "app:1", ""))
	awaitRollout(s, "web")
	s.Apply(inNamespace(s, pods, `needs.objects.pods := {"apiVersion": "v1", "kind": "Pod", "live": true}
deny["quota"] contains {"path": ["kind"], "message": "is one too many"} if {
	input.operation == "CREATE"
	count(input.facts.objects.pods.items) > 0
}`))
	s.Eventually(reply(s, barePod)).Should(ContainSubstring("is one too many"))
	s.Run("scale", "deployment/web", "--replicas=2")
	s.Eventually(s.Events).Should(ContainElement(MatchRegexp(`(?s)^FailedCreate: .*is one too many`)))
}

func TestAWorkloadsPodIsJudgedWithWhatAdmissionGivesIt(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	sh := s.Terminal()
	labels := strings.Replace(inNamespace(s, pods,
		`defaults contains {"path": ["metadata", "labels", "tier"], "value": "web"}`), "{name: ", "{name: a-", 1)
	rules := inNamespace(s, pods,
		`deny["tier"] contains {"path": ["metadata"], "message": "has no tier"} if not input.object.metadata.labels.tier
deny["cpu"] contains {"path": ["spec"], "message": "requests no CPU"} if {
	not input.object.spec.containers[0].resources.requests.cpu
}
deny["account"] contains {"path": ["spec", "serviceAccountName"], "message": "is shared"} if {
	input.object.spec.serviceAccountName == "default"
}
deny["memory"] contains {"path": ["spec"], "message": "has memory"} if {
	input.object.spec.containers[0].resources.limits.memory
}`)
	web := deployment("web", "app:1", "resources: {limits: {cpu: 1}}")
	sh.Save("all.yaml", labels+"---\n"+rules+"---\n"+web)
	want := []string{s.Namespace + "/account"}
	s.Expect(raised(sh.Shell("upfront check all.yaml -n " + s.Namespace))).To(Equal(want))

	s.Apply(labels + "---\n" + rules)
	defer s.Run("delete", "policy", "a-"+s.Namespace)
	s.Eventually(func() []string { return raised(reply(s, web)(), nil) }).Should(Equal(want))

	s.Apply("{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: " +
		"{memory: 64Mi}}]}}")
	s.Run("create", "serviceaccount", "own")
	s.Eventually(reply(s, strings.Replace(web, "containers:", "serviceAccountName: own, containers:", 1))).
		Should(ContainSubstring(`"web": spec.template: its pods would be refused as admission leaves them: spec: has memory`))
}
