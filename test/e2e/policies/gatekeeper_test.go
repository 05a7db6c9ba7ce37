package policies_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/test/gatekeeper"
)

func template(kind, rego string) string {
	return fmt.Sprintf(`apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: %s}
spec: {crd: {spec: {names: {kind: %s}}}, targets: [{target: admission.k8s.gatekeeper.sh, rego: %q}]}
`, strings.ToLower(kind), kind, "package t\n"+rego)
}

func constraint(kind, match string) string {
	return fmt.Sprintf(
		"apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: %s\nmetadata: {name: c}\nspec: {match: {%s}}\n", kind, match,
	)
}

// imported applies the Policies of Gatekeeper's objects until the test ends.
func imported(s *e2e.Scope, manifests ...string) e2e.Terminal {
	s.T.Helper()
	sh := s.Terminal()
	sh.Save("gatekeeper.yaml", strings.Join(manifests, "\n---\n"))
	policies := sh.Must("upfront policy import gatekeeper.yaml 2>warnings.txt")
	s.Apply(policies)
	s.T.Cleanup(func() { _, _ = suite.Kubectl(context.WithoutCancel(s.T.Context()), policies, "delete", "-f", "-") })
	return sh
}

func TestTheInventoryRefusesAClashAcrossNamespacesAndNothingIsRatcheted(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	other := suite.Scope(t)
	other.Apply(w.widget("first", "host: a"))
	w.Apply(w.widget("stored", "host: a"))
	imported(w.Scope, template("UniqueHost",
		fmt.Sprintf(`violation[{"msg": sprintf("host is taken in %%v", [namespace])}] {
  data.inventory.namespace[namespace]["%s/v1"].Widget[_].spec.host == input.review.object.spec.host
  namespace != input.review.namespace
}`, w.group)), constraint("UniqueHost", "kinds: [{apiGroups: ["+w.group+", extensions], kinds: [Widget]}]"))

	w.AwaitReady("policy/uniquehost-c")
	w.Eventually(reply(w.Scope, w.widget("second", "host: a"))).
		Should(ContainSubstring("host is taken in " + other.Namespace + " [uniquehost-c/violation]"))
	w.Refused(w.widget("stored", "host: a, size: 1"))
	w.Apply(w.widget("second", "host: b"))
	w.Eventually(report(w.Scope)).Should(Equal("stored violation"))
}

func TestATemplateSeesTheRequestAndMayMatchAllGroups(t *testing.T) {
	w := newWidgets(t)
	imported(w.Scope, template("Echo", `violation[{"msg": concat(" ", seen)}] {
  r := input.review
  r.object.metadata.name == "echo"
  seen := [r.operation, r.userInfo.username, r.resource.resource, r.kind.kind,
    r.namespaceObject.metadata.name, type_name(r.oldObject)]
}`), constraint("Echo", "namespaces: ["+w.Namespace+"]"))

	w.Eventually(reply(w.Scope, w.widget("echo", ""))).
		Should(ContainSubstring("CREATE admin widgets Widget " + w.Namespace + " null"))
	w.Expect(tried(w.Scope, "create", "serviceaccount", "echo")()).
		To(ContainSubstring("CREATE admin serviceaccounts ServiceAccount"))
	w.Run("create", "secret", "generic", "echo")
}

func TestAConstraintOnPodsAdmitsTheDeploymentAndTheCatalogWarns(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	imported(s, template("NoPods", `violation[{"msg": "no pods"}] { true }`),
		constraint("NoPods", `kinds: [{apiGroups: [""], kinds: [Pod]}], namespaces: [`+s.Namespace+"]"))
	s.Eventually(reply(s, barePod)).Should(ContainSubstring(denied))
	s.Expect(s.Apply(deployment("web", "app:1", ""))).To(And(MatchRegexp(`Warning: .*no pods`), HaveSuffix("created")))

	t.Log("An exception for the Deployment holds for the rehearsal of its pod, as it does for the real ones")
	s.Run("label", "namespace", s.Namespace, "upfront.dev/catalog=enforce")
	excepted := deployment("excepted", "app:1", "")
	s.Eventually(reply(s, excepted)).Should(And(ContainSubstring(denied), ContainSubstring("[invalid-child]")))
	s.Apply(exception(s, "nopods-c/violation", "kind: Deployment, name: excepted", time.Now().Add(time.Hour)))
	s.Eventually(reply(s, excepted)).Should(Equal("deployment.apps/excepted created (server dry run)"))
	s.Apply(excepted)
	awaitRollout(s, "excepted")
}

func TestImportReadsACluster(t *testing.T) {
	sh := suite.Scope(t).Terminal()
	sh.InstallCRD("templates.gatekeeper.sh/v1", "ConstraintTemplate")
	sh.InstallCRD("constraints.gatekeeper.sh/v1beta1", "Stored")
	manifests := template("Stored", `violation[{"msg": "m"}] { true }`) + "---\n" +
		constraint("Stored", `kinds: [{apiGroups: [apps], kinds: [Deployment]}]`)
	sh.Apply(manifests)
	sh.Save("gatekeeper.yaml", manifests)
	defer sh.Try(manifests, "delete", "-f", "-") //nolint:errcheck // The suite's cluster is thrown away.
	fromFiles := sh.Must("upfront policy import gatekeeper.yaml 2>warnings.txt")
	sh.Expect(sh.Must("upfront policy import --cluster 2>warnings.txt")).
		To(And(ContainSubstring("name: stored-c"), Equal(fromFiles)))
}

func TestTheLibrarysPodPoliciesFindTheSameInCheckAndOnTheCluster(t *testing.T) {
	templates, constraints := gatekeeper.PodPolicies(t)
	sh := imported(suite.Scope(t), append(templates, constraints...)...)
	sh.Save("pod.yaml", `---
{apiVersion: v1, kind: Pod, metadata: {name: p},
  spec: {automountServiceAccountToken: false, containers: [{name: a, image: "a:1"}]}}`)
	want := raised(sh.Shell("upfront check --gatekeeper gatekeeper.yaml pod.yaml"))
	sh.Expect(len(want)).To(BeNumerically(">", 10))
	sh.Eventually(func() []string {
		return raised(sh.Shell("kubectl create --dry-run=server -f pod.yaml -n " + sh.Namespace))
	}).Should(Equal(want))
}

func TestTheGuideToMovingOverWorksAsWritten(t *testing.T) {
	suite.Scope(t).Terminal().Follow("guides/gatekeeper.md", "")
}

func TestAConstraintRefusesAScaleOnlyForWhatItAdds(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(deployment("web", "app:1", ""))
	imported(s, template("Scaled", `violation[{"msg": "has no owner"}] { true }
violation[{"msg": "has too many"}] { input.review.object.spec.replicas > 3 }`),
		constraint("Scaled", "kinds: [{apiGroups: [apps], kinds: [Deployment]}], namespaces: ["+s.Namespace+"]"))
	s.Eventually(tried(s, "scale", "deployment/web", "--replicas=4", "--dry-run=server")).
		Should(ContainSubstring("has 1 problem:\n  (object): has too many"))
	s.Run("scale", "deployment/web", "--replicas=0")
}
