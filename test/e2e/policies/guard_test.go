package policies_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const everything = `
import data.lib.documents
import data.lib.secrets

defaults contains {"path": ["spec", "size"], "value": 3}

refs.login := {"path": ["spec", "secretName"], "name": input.object.spec.secretName, "keys": ["password"]}
needs.secrets := secrets.wanted(refs)
needs.documents.config := {"path": ["spec", "config"], "format": "toml"}

deny["toml"] contains finding if some finding in documents.syntax_faults("config", ["spec", "config"], "TOML")
deny["secret-key"] contains finding if some finding in secrets.lacking_keys(refs)
`

func TestANewKindIsGuardedAndThenReleased(t *testing.T) {
	w := newWidgets(t)
	w.Run("create", "secret", "generic", "login", "--from-literal=user=a")
	faulty := w.widget("w", `config: "a = 1\nb =", secretName: login`)

	start := time.Now()
	enforce(w.Scope, w.policy("enforce", everything), faulty)
	t.Logf("guarded after %v, with two or more runs of kubectl", time.Since(start))
	w.Expect(strings.Split(w.Refused(faulty), "\n")).To(HaveExactElements(
		`Widget "w" has 2 problems:`,
		And(HavePrefix("  spec.config, line 2: not valid TOML"), HaveSuffix("["+w.group+"/toml]")),
		HavePrefix(`  spec.secretName: Secret "login" has no key "password"`)))
	w.Eventually(reply(w.Scope, w.widget("w", ""), "-o", "jsonpath={.spec}")).Should(Equal(`{"size":3}`))

	for _, exempt := range []string{"kube-system", "upfront-system"} {
		w.Expect(reply(suite.In(t, exempt), w.widget("w", `config: "b ="`), "-o", "jsonpath={.spec}")()).
			To(Equal(`{"config":"b ="}`))
	}
	w.Run("delete", "policy", w.group)
	w.Eventually(rules(w.Scope)).ShouldNot(ContainSubstring(w.group))
	w.Apply(faulty)
}

func TestWebhookRulesFollowTheMode(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	big := w.widget("w", "size: 11")
	enforce(w.Scope, w.policy("enforce", tooBig), big)
	w.Expect(rules(w.Scope)()).To(MatchRegexp(`enforce-\S+ Fail .*` + w.group))

	w.Apply(w.policy("warn", tooBig+"\ndefaults contains {\"path\": [\"spec\", \"a\"], \"value\": 1}"))
	w.Eventually(reply(w.Scope, big, "-o", "jsonpath={.spec}")).
		Should(And(HavePrefix(`Warning: Widget "w": spec.size: is too big`), HaveSuffix(`{"size":11}`)))
	w.Expect(rules(w.Scope)()).To(MatchRegexp(`warn-\S+ Ignore .*` + w.group))

	w.Apply(w.policy("audit", tooBig))
	w.Eventually(rules(w.Scope)).ShouldNot(ContainSubstring(w.group))
}

func TestAPolicyWaitsForItsKindAndSelectsNamespaces(t *testing.T) {
	t.Parallel()
	w := widgets{suite.Scope(t), "late.example.com"}
	w.Apply(grant(w.group, w.group, "widgets"))
	w.Apply(policy(w.group, "enforce",
		"kinds: [{apiVersion: late.example.com/v1, kind: Widget}], namespaceSelector: {matchLabels: {strict: a}}", tooBig))
	w.Eventually(ready(w.Scope, w.group)).Should(Equal("False the cluster does not serve late.example.com/v1 Widget"))
	w.InstallCRD(w.group+"/v1", "Widget")
	w.AwaitReady("policy/" + w.group)

	w.Apply(w.widget("before", "size: 11"))
	w.Run("label", "namespace", w.Namespace, "strict=a")
	w.Eventually(reply(w.Scope, w.widget("after", "size: 11"))).Should(ContainSubstring("denied"))
	w.Expect(w.Apply(w.widget("before", "size: 11, other: 1"))).
		To(ContainSubstring("the stored object has this fault too"))
}

func TestAPolicyAddsToABuiltInKindAndCannotWeakenIt(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	match := fmt.Sprintf("kinds: [{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone}], namespaces: [%s]",
		s.Namespace)
	db := func(spec string) string {
		return "apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\nmetadata: {name: db}\n" +
			"spec: {base: {main: {image: a}}, " + spec + "}"
	}
	enforce(s, policy("teams", "enforce", match, `
deny["port-clash"] contains {"path": ["metadata", "labels"], "message": "names no team"} if {
	not input.object.metadata.labels.team
}`), db(""))
	for _, spec := range []string{"rpcPort: 4000", "rpcPort: 4000, replicas: 2"} {
		s.Expect(s.Refused(db(spec))).To(And(ContainSubstring("[teams/port-clash]"), ContainSubstring("[port-clash]")))
	}
	suite.Scope(t).Apply(db("replicas: 0"))

	s.Apply(policy("teams", "enforce", match, `defaults contains {"path": ["spec", "mysqlPort"], "value": 4000}
defaults contains {"path": ["metadata", "annotations", "upfront.dev/await-secrets"], "value": "true"}`))
	s.Eventually(reply(s, db("tls: {secretName: absent}"))).
		Should(ContainSubstring("a default may not set an annotation under upfront.dev/"))

	s.Apply(policy("teams", "enforce", match, `defaults contains {"path": ["spec", "version"], "value": "theirs"}
defaults contains {"path": ["spec", "httpPort"], "value": 9999}`))
	s.Eventually(reply(s, db(""), "-o", "jsonpath={.spec.version} {.spec.httpPort}")).Should(Equal("theirs 4000"))
	s.Eventually(s.WebhookPaths).Should(ContainElement(HavePrefix("/policies/mutate/")))
	s.Consistently(reply(s, db(""), "-o", "jsonpath={.spec.httpPort}")).
		Should(Equal("4000"), "the built-in default comes first")
	s.Apply(db(""))
	s.AwaitReady("gts/db")
	s.Expect(s.Field("gts/db", "{.metadata.annotations}")()).
		NotTo(ContainSubstring("resubmit"), "it was stamped with the default")
}

func TestAPolicyOnPodsJudgesTheRehearsedPod(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	db := func(image string) string {
		return fmt.Sprintf("apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\nmetadata: {name: db}\n"+
			"spec: {base: {main: {image: %q}}}", image)
	}
	enforce(s, policy("pods", "enforce",
		fmt.Sprintf("kinds: [{apiVersion: v1, kind: Pod}], namespaces: [%s]", s.Namespace), `
deny["latest"] contains {"path": ["spec", "containers", i, "image"], "message": "is immutable field: latest"} if {
	some i, container in input.object.spec.containers
	endswith(container.image, ":latest")
}`), db("a:latest"))
	s.Expect(s.Refused(db("a:latest"))).
		To(And(ContainSubstring("spec.base"), ContainSubstring("[pods/latest]"), Not(ContainSubstring("immutable"))))
	s.Apply(db("a:1"))
	s.AwaitReady("gts/db")
}

func TestARunawayPolicyIsCutOffAndOthersAreServed(t *testing.T) {
	slow, other := newWidgets(t), newWidgets(t)
	enforce(other.Scope, other.policy("enforce", tooBig), other.widget("w", "size: 11"))
	enforce(slow.Scope, slow.policy("enforce", tooBig+`
n := numbers.range(1, input.object.spec.spin)
deny["never"] contains {} if { some a in n; some b in n; some c in n; a + b + c == 0 }`), slow.widget("w", "size: 11"))

	replies := make(chan string, 4)
	for range cap(replies) {
		go func() { replies <- reply(slow.Scope, slow.widget("w", "spin: 5000"))() }()
	}
	served := 0
	for ; len(replies) == 0; served++ {
		other.Expect(reply(other.Scope, other.widget("w", "size: 11"))()).To(ContainSubstring("is too big"))
	}
	other.Expect(served).To(BeNumerically(">", 1))
	for range cap(replies) {
		slow.Expect(<-replies).To(MatchRegexp(`in Policy "%s": .*cut off after 5s`, slow.group))
	}
}
