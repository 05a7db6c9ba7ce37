package policies_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const denied = "denied the request"

func (w widgets) matching(match, rules string) string {
	return policy(w.group, "enforce", fmt.Sprintf("kinds: [{apiVersion: %s/v1, kind: Widget}], %s", w.group, match), rules)
}

func TestNamespacesNamesAndLabelsNarrowAMatch(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	team, excluded := suite.In(t, w.Namespace+"-a"), suite.In(t, w.Namespace+"-sandbox")
	labelled := func(name, tier string) string {
		return strings.Replace(w.widget(name, ""), "{name: "+name, "{labels: {tier: "+tier+"}, name: "+name, 1)
	}
	enforce(team, w.matching(fmt.Sprintf(`namespaces: ["%s-*"], excludedNamespaces: ["*-sandbox"], names: ["web-*"],
    objectSelector: {matchLabels: {tier: front}}`, w.Namespace), always), labelled("web-1", "front"))

	w.Apply(labelled("web-1", "front"))
	excluded.Apply(labelled("web-1", "front"))
	team.Apply(labelled("db-1", "front") + "---\n" + labelled("web-2", "back"))
	team.Expect(team.Apply(labelled("web-2", "front"))).To(ContainSubstring("the stored object has this fault too"))
}

func TestAWildcardCoversAGroupAsItGrows(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	enforce(w.Scope, policy(w.group, "enforce", fmt.Sprintf(`kinds: [{apiVersion: "%s/*", kind: "*"}]`, w.group), always),
		w.widget("w", ""))
	w.InstallCRD(w.group+"/v2", "Gadget")
	w.Eventually(reply(w.Scope, "{apiVersion: "+w.group+"/v2, kind: Gadget, metadata: {name: g}}")).
		Should(ContainSubstring(denied))
}

func TestAPolicyForSomeNamespacesIsToldOfItsClusterScopedKinds(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	matching := func(kind, rest string) func() string {
		match := fmt.Sprintf(`kinds: [{apiVersion: "%s/*", kind: %q}], namespaces: [a]%s`, w.group, kind, rest)
		return reply(w.Scope, policy(w.group, "enforce", match, always))
	}
	admitted := Equal("policy.upfront.dev/" + w.group + " created (server dry run)")
	w.Expect(matching("*", "")()).To(admitted)

	w.Apply(gizmos(w.group, "gizmos", "Cluster", "strategy: None"))
	for _, kind := range []string{"*", "Gizmo"} {
		w.Eventually(matching(kind, "")).
			Should(MatchRegexp(`^Warning: .*every cluster-scoped Gizmo; set match.scope: Namespaced`))
	}
	w.Expect(matching("*", ", scope: Namespaced")()).To(admitted)
	w.Expect(matching("Widget", "")()).To(admitted)
}

func TestAWildcardReachesNothingThatIsProtected(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	for _, group := range []string{"upfront.dev", "coordination.k8s.io", "admissionregistration.k8s.io"} {
		s.Expect(s.Refused(policy("refused", "enforce", `kinds: [{apiVersion: "`+group+`/*", kind: "*"}]`, always))).
			To(ContainSubstring("[match-protected]"))
	}
	s.Expect(s.Refused(policy("refused", "enforce", `kinds: [{apiVersion: "*", kind: "*"}]`, always))).
		To(ContainSubstring("[match-kind]"))

	enforce(s, policy(s.Namespace, "enforce", `kinds: [{apiVersion: v1, kind: "*"}], namespaces: [`+s.Namespace+`]`,
		always),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}")
	defer s.Run("delete", "policy", s.Namespace)
	s.Run("create", "secret", "generic", "s")
	s.Run("label", "namespace", s.Namespace, "a=b")
}

func TestADeleteIsJudgedOnlyIfThePolicyAsks(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(w.widget("kept", "keep: true") + "---\n" + w.widget("other", ""))
	const keep = `deny["kept"] contains {"path": ["spec", "keep"], "message": input.operation} if input.object.spec.keep`
	remove := func() string {
		output, _ := w.Try("", "delete", "widgets."+w.group, "kept", "--dry-run=server")
		return output
	}
	enforce(w.Scope, w.policy("enforce", keep), w.widget("new", "keep: true"))
	w.Expect(remove()).NotTo(ContainSubstring(denied))

	w.Apply(w.matching("operations: [DELETE]", keep))
	w.Eventually(remove).Should(ContainSubstring("spec.keep: DELETE"))
	w.Apply(w.widget("new", "keep: true"))
	w.Run("delete", "widgets."+w.group, "other")
	w.Run("delete", "namespace", w.Namespace, "--timeout=2m")
}

func TestEachOfManyOverlappingPoliciesRunsOnce(t *testing.T) {
	const count = 30
	s := suite.Scope(t)
	s.InstallCRD("overlap.example.com/v1", "Overlap")
	var policies []string
	for i := range count {
		match := fmt.Sprintf("kinds: [{apiVersion: overlap.example.com/v1, kind: Overlap}], namespaces: [%s, team-%d]",
			s.Namespace, i)
		policies = append(policies, policy(fmt.Sprint("overlap-", i), "enforce", match, tooBig))
	}
	all := strings.Join(policies, "---\n")
	s.Apply(all)
	defer s.Try(all, "delete", "-f", "-") //nolint:errcheck // The suite's cluster is thrown away.
	overlap := func(size int) string {
		return fmt.Sprintf("{apiVersion: overlap.example.com/v1, kind: Overlap, metadata: {name: o}, spec: {size: %d}}", size)
	}
	s.Eventually(reply(s, overlap(11))).Should(ContainSubstring(fmt.Sprintf("has %d problems", count)))

	const evaluations = `upfront_admission_step_duration_seconds_count\{kind="Overlap",step="rules"`
	before := s.Metric(t, evaluations)
	s.Apply(overlap(1), "--dry-run=server")
	s.Expect(s.Metric(t, evaluations) - before).To(BeEquivalentTo(count))
	s.Expect(rules(s)()).To(WithTransform(func(all string) int { return strings.Count(all, `"overlaps"`) }, Equal(1)))
}

func TestAuthorsAreWarnedWhenTheMatchedVersionIsNoLongerServed(t *testing.T) {
	w := newWidgets(t)
	crd, gizmo := gizmos(w.group, "gizmos", "Namespaced", "strategy: None"), "{apiVersion: "+w.group+
		"/v1, kind: Gizmo, metadata: {name: g}}"
	w.Apply(crd + "---\n" + grant(w.group, w.group, `"*"`))
	enforce(w.Scope, policy(w.group, "enforce", "kinds: [{apiVersion: "+w.group+"/v2, kind: Gizmo}]", always), gizmo)

	w.Apply(strings.Replace(crd, "v2, served: true", "v2, served: false", 1))
	w.Eventually(reply(w.Scope, gizmo)).
		Should(MatchRegexp(`^Warning: .*Policy "%s", which matches a version of Gizmo that is not served`, w.group))
	w.Eventually(func() float64 {
		return w.Metric(t, `upfront_policies\{reason="KindNotServed"`)
	}).Should(BeNumerically(">", 0))
}
