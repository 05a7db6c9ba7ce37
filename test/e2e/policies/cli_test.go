package policies_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

var ruleIDs = regexp.MustCompile(`(?m)^.*\[(\S+/\S+)\]$`)

// raised lists the policies' rules in the output of kubectl or of check, and marks those that only warn.
func raised(output string, _ error) []string {
	var ids []string
	for _, match := range ruleIDs.FindAllStringSubmatch(output, -1) {
		if strings.Contains(strings.ToLower(match[0]), "warning: ") {
			match[1] += " warns"
		}
		ids = append(ids, match[1])
	}
	slices.Sort(ids)
	return ids
}

// privateKeysPolicy has what the starter lacks: nested defaults, and one from a parameter.
const privateKeysPolicy = `apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: keys}
spec:
  mode: enforce
  match: {kinds: [{apiVersion: cert-manager.io/v1, kind: Certificate}]}
  parameters: {algorithm: ECDSA}
  modules:
    policy.rego: |
      package keys

      defaults contains {"path": ["spec"], "value": {"privateKey": {"rotationPolicy": "Always"}}}

      defaults contains {"path": ["spec", "revisionHistoryLimit"], "value": 1}

      defaults contains {"path": ["spec", "privateKey", "algorithm"], "value": input.parameters.algorithm}

      deny.reuse contains {"path": ["spec", "privateKey"], "message": "is kept for ever"} if {
        input.object.spec.privateKey.rotationPolicy == "Never"
      }
`

func TestCheckAndTheClusterAgreeUnderPackedPolicies(t *testing.T) {
	sh := suite.Scope(t).Terminal()
	t.Cleanup(func() {
		_, _ = suite.Kubectl(context.WithoutCancel(t.Context()), "", "delete", "policy", "starter", "keys")
	})
	sh.InstallCRD("example.com/v1", "Widget")
	sh.InstallCRD("cert-manager.io/v1", "Certificate")
	sh.Save("policies.yaml", privateKeysPolicy+"---\n")
	sh.Must("upfront policy init starter && upfront policy pack starter >>policies.yaml")
	sh.Save("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {username: a}\n")
	sh.Save("objects.yaml", `---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a},
  spec: {config: "server.workers = 64", secretName: login}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: unparsed}, spec: {config: "lease ="}}
---
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {privateKey: {rotationPolicy: Never}}}
`)
	sh.Save("exception.yaml", exception(sh.Scope, "starter/workers", "kind: Widget", time.Now().Add(time.Hour)))
	in := " -n " + sh.Namespace
	sh.Must("kubectl apply -f policies.yaml -f secret.yaml" + in)

	agree := func(files string, want ...string) {
		t.Helper()
		// A dry-run only warns of Secrets, so this creates, and deletes what came before the webhook.
		sh.Eventually(func() []string {
			return raised(
				sh.Shell("kubectl delete --ignore-not-found -f objects.yaml" + in + "; kubectl create -f objects.yaml" + in),
			)
		}).Should(Equal(want))
		sh.Expect(raised(sh.Shell("upfront check objects.yaml secret.yaml " + files + in))).To(Equal(want))
		sh.Expect(raised(sh.Shell("upfront check --cluster objects.yaml" + in))).To(Equal(want))
	}
	agree("policies.yaml", "keys/reuse", "starter/secret-key", "starter/toml-syntax", "starter/workers")
	sh.Must("kubectl apply -f exception.yaml")
	agree("policies.yaml exception.yaml",
		"keys/reuse", "starter/secret-key", "starter/toml-syntax", "starter/workers warns")

	sh.Expect(
		sh.Apply("apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: b}\nspec: {}", "-o", "jsonpath={.spec}"),
	).
		To(MatchJSON(`{"replicas": 1}`))
	sh.Expect(sh.Apply("apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: b}\n"+
		"spec: {revisionHistoryLimit: 3}", "-o", "jsonpath={.spec}")).
		To(MatchJSON(`{"privateKey": {"algorithm": "ECDSA", "rotationPolicy": "Always"}, "revisionHistoryLimit": 3}`))
}

// It is not parallel, since the audit lists the kinds of every test's Policy.
func TestTheAuditCallsNothingAdmittedThatItDidNotJudge(t *testing.T) {
	s := suite.Scope(t)
	sh := s.Terminal()
	s.Run("label", "namespace", s.Namespace, "upfront.dev/catalog=off")
	s.Apply(deployment("web", "app:1", "envFrom: [{secretRef: {name: absent}}]"))
	audit := func(flags string) string { return sh.Must("upfront audit -n " + s.Namespace + " " + flags) }
	s.Expect(audit("")).To(And(
		MatchRegexp(
			`Checked 0 resources: 0 admitted. Passed over \d+ \(\d+ in a namespace labelled upfront.dev/catalog=off\)`,
		),
		ContainSubstring("catalog=off: "+s.Namespace), Not(ContainSubstring("judged"))))
	s.Expect(audit("--exempt-namespace " + s.Namespace)).
		To(MatchRegexp(`0 admitted. Passed over \d+ \(\d+ in an exempt namespace\)`))

	save := func(name, match, rules string) {
		sh.Save(name+"/policy.rego", "package p\n"+rules)
		sh.Save(name+"/policy.yaml", "{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: "+name+"},"+
			" spec: {match: {kinds: [{apiVersion: apps/v1, kind: Deployment}], "+match+"}}}")
	}
	save("named", "names: [other]", always)
	s.Expect(audit("--policy named")).To(ContainSubstring("0 admitted. Passed over 1 (1 that no policy matches)"))
	save("asking", "", `deny.who contains {"path": ["spec"], "message": "is not yours"} if input.user.username != "a"`)
	s.Expect(audit("--policy asking")).To(And(
		ContainSubstring("0 admitted, 1 judged only in part"),
		ContainSubstring(`not checked: what Policy "asking" says of the requester`)))

	s.Run("create", "serviceaccount", "nobody")
	sh.Must("kubectl config view --raw >nobody && kubectl --kubeconfig nobody config set-credentials nobody --token=" +
		s.Run("create", "token", "nobody") +
		" && kubectl --kubeconfig nobody config set-context --current --user=nobody")
	s.Expect(audit("--kubeconfig nobody")).
		To(MatchRegexp(`0 admitted. Passed over what could not be listed: .*Deployment`))
	s.Expect(audit("--kubeconfig nobody -o json")).
		To(And(ContainSubstring(`"unlistedKinds"`), ContainSubstring(`"notChecked"`)))
}
