package catalog_test

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/test/e2e"
)

// It is not parallel, since another test's Policy may lack its grant.
func TestADeletionWarnsOfAKindThatCannotBeSeenAndOnlyThen(t *testing.T) {
	s := inMode(t, "enforce")
	s.InstallCRD("unseen.example.com/v1", "Gadget")
	s.Apply(together(secret("token", "a"), secret("spare", "a"),
		`{apiVersion: unseen.example.com/v1, kind: Gadget, metadata: {name: g}, spec: {token: {name: token, key: a}}}`))
	const silent = `^secret "spare" deleted[^\n]*$`
	s.Eventually(dryRun(s, "", "delete", "secret/spare")).Should(MatchRegexp(silent))

	sh := s.Terminal()
	sh.Save("gadgets/policy.yaml", `{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: unseen},
  spec: {match: {kinds: [{apiVersion: unseen.example.com/v1, kind: Gadget}]},
    references: [{path: spec.token, kind: Secret}]}}`)
	sh.Must("upfront policy pack gadgets | kubectl apply -f -")
	defer s.Run("delete", "policy/unseen")
	s.Eventually(dryRun(s, "", "delete", "secret/token")).Should(MatchRegexp(
		`^Warning: .*whether gadgets.unseen.example.com use it, since upfront may not read them; grant .*\[not-checked\]`))

	sh.Must("upfront policy pack --with-role gadgets | kubectl apply -f -")
	s.AwaitInUse("secret/token")
	s.Eventually(dryRun(s, "", "delete", "secret/spare")).Should(MatchRegexp(silent))
}

func TestAUserInAnotherNamespaceIsNamedOnlyToWhoMayGetIt(t *testing.T) {
	s, other := enforced(t), suite.Scope(t)
	s.Run("create", "secret", "generic", "shared")
	other.Apply(together(deployment("private", "")))
	other.Apply(together(fmt.Sprintf(`{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: %[1]s}, spec: {
  match: {kinds: [{apiVersion: apps/v1, kind: Deployment}], namespaces: [%[1]s]}, modules: {policy.rego: %[2]q}}}`,
		other.Namespace, `package p
needs.secrets.shared := {"namespace": "`+s.Namespace+`", "name": "shared"}
deny.shared contains {"path": ["spec"], "message": "lacks its Secret"} if input.facts.secrets.shared.exists == false`)))
	t.Cleanup(func() {
		_, _ = suite.Kubectl(context.WithoutCancel(t.Context()), "", "delete", "policy", other.Namespace)
	})
	s.Eventually(dryRun(s, "", "delete", "secret/shared")).
		Should(ContainSubstring(`Deployment "private" in namespace "` + other.Namespace))
	// The Event of the refusal is for all who can see the Secret's namespace. Such Events have a rate limit.
	s.Eventually(func() []string {
		_, err := s.Try("", "delete", "secret/shared")
		s.Expect(err).To(MatchError(ContainSubstring("[in-use]")))
		return s.Events()
	}).Should(ContainElement(And(HavePrefix("Refused:"), Not(ContainSubstring("private")))))

	s.Run("create", "rolebinding", "tenant", "--clusterrole=admin", "--user=tenant")
	s.Eventually(dryRun(s, "", "delete", "secret/shared", "--as=tenant")).Should(And(
		MatchRegexp(`denied(?s:.*)outside this namespace reads it.*\[in-use\]`),
		Not(Or(ContainSubstring("private"), ContainSubstring("Deployment"), ContainSubstring(other.Namespace)))))
}

func TestADeclaredReferenceFromOutsideCountsAndNoTenantHoldsUpADeletion(t *testing.T) {
	s, other := enforced(t), suite.Scope(t)
	s.InstallCRD("outside.example.com/v1", "Thing")
	store := e2e.OpenCRD(schema.GroupVersionKind{Group: "outside.example.com", Version: "v1", Kind: "Store"}, "stores",
		nil)
	store.Spec.Scope = apiextensionsv1.ClusterScoped
	s.Expect(s.Client.Create(t.Context(), store)).To(Succeed())
	s.Run("wait", "--for=condition=Established", "crd/"+store.Name)
	user := func(kind, secretName string) string {
		return fmt.Sprintf(
			`{apiVersion: outside.example.com/v1, kind: %s, metadata: {name: a}, spec: {token: {namespace: %s, name: %s}}}`,
			kind, s.Namespace, secretName)
	}
	s.Run("create", "secret", "generic", "of-tenant")
	s.Run("create", "secret", "generic", "of-cluster")
	s.Apply(together(user("Store", "of-cluster")))
	other.Apply(together(user("Thing", "of-tenant")))
	sh := s.Terminal()
	sh.Save("outside/policy.yaml", `{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: outside}, spec: {
  match: {kinds: [{apiVersion: outside.example.com/v1, kind: Thing},
    {apiVersion: outside.example.com/v1, kind: Store}]},
  references: [{path: spec.token, kind: Secret}]}}`)
	sh.Must("upfront policy pack --with-role outside | kubectl apply -f -")

	s.Eventually(dryRun(s, "", "delete", "secret/of-cluster")).
		Should(And(ContainSubstring("denied"), ContainSubstring(`Store "a" reads it`)))
	s.Eventually(dryRun(s, "", "delete", "secret/of-tenant")).Should(And(
		ContainSubstring(`Thing "a" in namespace %q reads it`, other.Namespace),
		ContainSubstring(`secret "of-tenant" deleted`)))
}
