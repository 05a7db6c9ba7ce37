package policies_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

func exception(s *e2e.Scope, rules, objects string, expires time.Time) string {
	return fmt.Sprintf(`apiVersion: upfront.dev/v1alpha1
kind: PolicyException
metadata: {name: %s}
spec: {rules: [%s], objects: [{namespace: %[1]s, %[3]s}], reason: migration, expires: %[4]q}
`, s.Namespace, rules, objects, expires.UTC().Format(time.RFC3339))
}

func TestAnExceptionWaivesUntilItExpires(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(grant(w.group, w.group, "widgets"))
	enforce(w.Scope, w.policy("enforce", tooBig), w.widget("old", "size: 11"))
	w.AwaitReady("policy/" + w.group)
	w.Apply(exception(w.Scope, w.group+"/size", "kind: Widget, name: old", time.Now().Add(time.Hour)))
	w.Eventually(reply(w.Scope, w.widget("old", "size: 11"))).
		Should(MatchRegexp(`^Warning: Widget "old": spec.size: is too big .*waives it until .*: migration`))
	w.Refused(w.widget("other", "size: 11"))
	w.Apply(w.widget("old", "size: 11"))
	w.Eventually(w.Results).Should(ConsistOf(HavePrefix("skip Widget/old ")))

	// Nothing is written at the moment of expiry.
	w.Apply(exception(w.Scope, w.group+"/size", "kind: Widget, name: old", time.Now().Add(3*time.Second)))
	w.Eventually(reply(w.Scope, w.widget("old", "size: 12"))).Should(ContainSubstring("denied"))
	w.Eventually(w.Results).Should(ConsistOf(HavePrefix("fail Widget/old ")))
}

func TestNoExceptionWaivesAnAccessCheckOrWhatRenderingNeeds(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	later := time.Now().Add(time.Hour)
	w.Expect(w.Refused(exception(w.Scope, "toml-syntax, secret-forbidden, dotted-buckt", "kind: Any", later))).
		To(And(ContainSubstring("has 3 problems"), ContainSubstring(`did you mean "dotted-bucket"?`)))

	w.Run("create", "role", "author", "--verb=get,create", "--resource=widgets."+w.group)
	w.Run("create", "rolebinding", "author", "--role=author", "--user=author")
	enforce(w.Scope, w.policy("enforce", tooBig+`
needs.access.nodes := {"verb": "delete", "resource": "nodes"}
deny["access"] contains {"path": ["spec"], "message": "is not yours"} if input.facts.access.nodes.allowed == false`),
		w.widget("w", "size: 11"))
	w.Apply(exception(w.Scope, w.group+"/size, "+w.group+"/access", "kind: Widget."+w.group, later))
	w.Eventually(reply(w.Scope, w.widget("w", "size: 11"), "--as=author")).
		Should(And(ContainSubstring("waives it"), ContainSubstring("has 1 problem:\n  spec: is not yours")))
}

func TestAnExceptionTakesPatternsAndWarnsOfWhatCanMatchNothing(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	later := time.Now().Add(time.Hour)
	enforce(w.Scope, w.policy("enforce", tooBig), w.widget("new-1", "size: 11"))
	w.Expect(w.Apply(exception(w.Scope, `"`+w.group+`/*"`, `kind: Widget, name: "new-*"`, later))).
		NotTo(ContainSubstring("Warning"))
	w.Eventually(reply(w.Scope, w.widget("new-1", "size: 11"))).Should(ContainSubstring("waives it"))
	w.Refused(w.widget("old-1", "size: 11"))

	w.Expect(
		reply(w.Scope, exception(w.Scope, w.group+"/sise", `kind: Widgte, name: "^new.+$"`, time.Now().Add(-time.Hour)))(),
	).To(And(
		ContainSubstring(`did you mean "size"?`), ContainSubstring(`did you mean "Widget"?`),
		ContainSubstring("can match no name"), ContainSubstring("spec.expires: has passed")))
	w.Expect(reply(w.Scope, exception(w.Scope, "nosuch/rule", "kind: Widget", later))()).
		To(ContainSubstring(`there is no Policy "nosuch"`))
}

func TestABadExpiryIsShownTheRightForm(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	for _, expires := range []string{
		"2099-01-01", "2099-01-01T00:00:00", "2099-01-01 00:00:00Z", "2099-02-30T00:00:00Z", "2099-01-01t00:00:00z",
	} {
		s.Expect(s.Refused(`{apiVersion: upfront.dev/v1alpha1, kind: PolicyException, metadata: {name: e},
  spec: {rules: [toml-type], objects: [{kind: GreptimeDBStandalone}], reason: r, expires: "`+expires+`"}}`)).
			To(MatchRegexp(`has 1 problem:\n  spec.expires: .*\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`), expires)
	}
}

func TestAWorkloadsExceptionHoldsForWhatItMakesInTheAuditToo(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(deployment("other", "app:1", ""))
	awaitRollout(s, "other")
	const kinds = pods + ", {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: batch/v1, kind: Job}"
	enforce(s, inNamespace(s, kinds, always), barePod)
	s.Apply(exception(s, s.Namespace+"/all", `kind: Deployment, name: web}, {kind: CronJob, namespace: `+s.Namespace,
		time.Now().Add(time.Hour)))
	s.Eventually(reply(s, deployment("web", "app:1", ""))).Should(ContainSubstring("waives it"))
	s.Apply(deployment("web", "app:1", ""))
	awaitRollout(s, "web")
	// Only a controller's word on an owner counts.
	owner := s.Run("get", "replicasets", "-l", "app=web", "-o",
		"jsonpath=name: {.items[0].metadata.name}, uid: {.items[0].metadata.uid}")
	s.Refused(`{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: a}]},
  metadata: {name: p, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, controller: true, ` + owner + `}]}}`)
	s.Run("create", "cronjob", "nightly", "--image=a", "--schedule=@yearly")
	s.Run("create", "job", "nightly-1", "--from=cronjob/nightly",
		"--as=system:serviceaccount:kube-system:cronjob-controller")
	s.Eventually(s.Field("pods", "{.items[*].metadata.name}")).Should(ContainSubstring("nightly-1-"))

	onlyOthers := ConsistOf(
		HavePrefix("fail Pod/other-"), HavePrefix("fail ReplicaSet/other-"), HavePrefix("skip Pod/web-"),
		HavePrefix("skip ReplicaSet/web-"), HavePrefix("skip Job/nightly-1 "), HavePrefix("skip Pod/nightly-1-"),
	)
	s.Eventually(s.Results).Should(onlyOthers)
	s.Eventually(s.Field("policy/"+s.Namespace, "{.status.violations}")).Should(Equal("2"))
	s.Consistently(s.Results).Should(onlyOthers)
	output, _ := s.Terminal().Shell("upfront audit -n " + s.Namespace)
	s.Expect(output).To(And(MatchRegexp(`error: Pod "other-`),
		Not(MatchRegexp(`error: \w+ "(web|nightly).*\[`+s.Namespace)),
		MatchRegexp(`warning: Pod "web-.*waives it`), MatchRegexp(`warning: Pod "nightly-1-.*waives it`)))

	s.Run("delete", "policyexception", s.Namespace)
	s.Eventually(s.Field("policy/"+s.Namespace, "{.status.violations}")).Should(Equal("6"))
}

func TestAWorkloadsExceptionCoversWhatAdmissionGivesItsPods(t *testing.T) {
	t.Parallel()
	s, web := suite.Scope(t), deployment("web", "app:1", "")
	s.Apply("{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: " +
		"{memory: 64Mi}}]}}")
	s.Apply(inNamespace(s, pods,
		`deny.memory contains {"path": ["spec"], "message": `+
			`"has memory"} if input.object.spec.containers[0].resources.limits.memory`))
	s.Eventually(reply(s, web)).Should(ContainSubstring("its pods would be refused"))
	s.Apply(exception(s, s.Namespace+"/memory", "kind: Deployment, name: web", time.Now().Add(time.Hour)))
	s.Eventually(reply(s, web)).Should(Equal("deployment.apps/web created (server dry run)"))
	s.Apply(web)
	awaitRollout(s, "web")
}
