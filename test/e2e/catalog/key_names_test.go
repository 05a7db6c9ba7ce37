package catalog_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

// grant gives a user one right in the scope's namespace, and waits until it holds.
func grant(s *e2e.Scope, user, verb, resource string, names ...string) {
	s.T.Helper()
	role, target := user+"-"+resource, resource
	args := []string{"create", "role", role, "--verb=" + verb, "--resource=" + resource}
	for _, name := range names {
		args, target = append(args, "--resource-name="+name), resource+"/"+name
	}
	s.Run(args...)
	s.Run("create", "rolebinding", role, "--role="+role, "--user="+user)
	s.Eventually(func() (string, error) {
		return s.Try("", "auth", "can-i", verb, target, "--as="+user)
	}).Should(HaveSuffix("yes"))
}

// createAs returns all that kubectl says of a user's create.
func createAs(s *e2e.Scope, user, manifest string) string {
	output, _ := s.Try(together(manifest), "create", "--validate=false", "-f", "-", "--as="+user)
	return output
}

// The Rego names no holder, as a released policy would not.
const suggestingRego = `package policy
needs.secrets.own := {"name": "pay"}
deny.own contains {"path": ["spec", "own"], "message": "is no key",
	"did_you_mean": {"word": word, "choices": keys}} if {
	word := input.object.spec.own
	keys := input.facts.secrets.own.keys
}`

func TestKeyNamesAreSuggestedOnlyToWhoMayKnowThem(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.InstallCRD("keys.example.com/v1", "Thing")
	const things = "things.keys.example.com"
	thing := func(name string) string {
		return `{apiVersion: keys.example.com/v1, kind: Thing, metadata: {name: ` + name + `}, spec: {
  token: {name: pay, key: hidden-tokn}, own: hidden-tokn, theme: {name: app, key: hidden-them}, config: {name: app,
    key: a.toml}}}`
	}
	s.Apply(together(secret("pay", "hidden-token"), thing("stored"),
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {hidden-theme: a, a.toml: "hidden-setting = 1"}}`))
	sh := s.Terminal()
	sh.Save("things/policy.rego", suggestingRego)
	sh.Save("things/policy.yaml",
		declaring("keys", `references: [{path: spec.token, kind: Secret}, {path: spec.theme, kind: ConfigMap},
  {path: spec.config, kind: ConfigMap, format: toml, schema: {type: object}}]`))
	sh.Must(
		"upfront policy pack --with-role things | kubectl apply -f - && kubectl wait --for=condition=Ready policy/keys",
	)
	s.Eventually(dryRun(s, together(thing("new")), "create", "-f", "-")).Should(ContainSubstring("denied"))

	ofSecret := []string{`did you mean "hidden-token"? [keys/secret-key]`, `did you mean "hidden-token"? [keys/own]`}
	ofConfigMap := []string{`did you mean "hidden-theme"?`, "hidden-setting is not a known key"}
	all := slices.Concat(ofSecret, ofConfigMap)
	expectOnly := func(text string, want []string) {
		t.Helper()
		for _, hint := range all {
			s.Expect(strings.Contains(text, hint)).To(Equal(slices.Contains(want, hint)), "%s in:\n%s", hint, text)
		}
	}
	grant(s, "reader", "get", "secrets", "pay")
	grant(s, "runner", "create", "pods")
	for user, want := range map[string][]string{"author": nil, "reader": ofSecret, "runner": all} {
		grant(s, user, "create", things)
		reply := createAs(s, user, thing(user))
		s.Expect(reply).To(ContainSubstring("has 4 problems"))
		expectOnly(reply, want)
	}

	sh.Save("thing.yaml", together(thing("new")))
	for _, command := range []string{"upfront check --cluster thing.yaml", "upfront audit"} {
		output, _ := sh.Shell(command + " --policy things -n " + s.Namespace)
		expectOnly(output, all)
	}

	s.Eventually(s.Events).Should(ContainElement(HavePrefix("Refused: Refused for runner")))
	s.Eventually(s.Field("reports.openreports.io", "{.items[*].summary.fail}")).Should(Equal("4"))
	log, err := os.ReadFile(s.Upfront.LogFile)
	s.Expect(err).NotTo(HaveOccurred())
	recorded := s.Run("get", "events,reports.openreports.io", "-o", "yaml") + string(log)
	s.Expect(recorded).NotTo(MatchRegexp("hidden-(token|theme|setting)"))
}

func TestAWorkloadsAuthorIsToldKeyNamesAndItsControllerIsNot(t *testing.T) {
	s := enforced(t)
	s.Apply(together(secret("db", "hidden")))
	grant(s, "author", "create", "deployments.apps")
	s.Expect(createAs(s, "author", deployment("web", reads("db", "hiden")))).To(ContainSubstring(`did you mean "hidden"?`))

	// Such an account repeats a refusal in the Events of the pod's owner.
	const controller = "system:serviceaccount:kube-system:replicaset-controller"
	pod := `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:1", ` +
		reads("db", "hiden") + `}]}}`
	s.Expect(createAs(s, controller, pod)).To(And(ContainSubstring(`has no key "hiden"`), Not(ContainSubstring("hidden"))))

	// A GitOps tool repeats it in its own.
	const flux = "system:serviceaccount:flux-system:kustomize-controller"
	s.Run("create", "rolebinding", "flux", "--role=author-deployments.apps", "--user="+flux)
	s.Eventually(func() string { return createAs(s, flux, deployment("web", reads("db", "hiden"))) }).
		Should(And(ContainSubstring(`has no key "hiden"`), Not(ContainSubstring("hidden"))))
}

func TestTheRecordOfARemovalNamesNoKey(t *testing.T) {
	s := enforced(t)
	s.Apply(together(secret("db", "hidden", "other"), deployment("web", reads("db", "hidden"))))
	s.AwaitInUse("secret/db")
	s.Expect(s.Refused(together(secret("db", "other")))).To(ContainSubstring("data.hidden: "))
	s.Eventually(s.Events).Should(
		ContainElement(MatchRegexp(`^Refused: Refused for \S+: data: Deployment "web" reads it`)),
	)
}
