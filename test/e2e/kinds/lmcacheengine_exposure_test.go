package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

const (
	exposed  = "[secret-exposed]"
	accepted = "upfront.dev/expose-secrets"
	apiKey   = "env: [{name: LMCACHE_API_KEY, valueFrom: {secretKeyRef: {name: login, key: api}}}]"
)

func TestEveryWayToServeThePasswordIsRefused(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(login(`password: p, api: ""`))
	for _, way := range []string{
		monitored, `podAnnotations: {prometheus.io/scrape: "true"}`, `coordinator: {url: "http://c"}`,
		"extraArgs: [--http-host=0.0.0.0]", "hostNetwork: true", "image: {tag: v0.5.5}", monitored + ", " + apiKey,
	} {
		s.Expect(s.Refused(engine(loginFrom("")+", "+way))).
			To(MatchRegexp(`authSecretRef: the L2 password .*secret-exposed`), way)
	}
	s.Expect(s.Apply(login("password: p, api: k") + engine(loginFrom("")+", "+monitored+", "+apiKey))).
		NotTo(Or(ContainSubstring(exposed), ContainSubstring("[http-")))
}

func TestAStoredEngineThatServesItsPasswordRunsOnAndGainsNoOtherSecret(t *testing.T) {
	t.Parallel()
	spec := loginFrom("") + `, coordinator: {url: "http://c"}`
	s := runningEngine(t, login("password: p, api: k")+engine(loginFrom("")))
	s.Run("annotate", "lmc/kv", accepted+"=true")
	s.Expect(s.Apply(engine(spec))).NotTo(ContainSubstring(exposed))
	s.AwaitReady("lmc/kv")
	generation := s.Field("daemonset/kv", "{.metadata.generation}")
	before := now(s, generation)

	// It is now as an earlier release has stored it: stamped, and without its author's word.
	s.Run("annotate", "lmc/kv", accepted+"-")
	s.Expect(s.Apply(engine(spec + ", " + monitored))).To(ContainSubstring(exposed))
	s.AwaitReady("lmc/kv")
	s.Expect(generation()).To(Equal(before))

	const another = ", env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: login, key: api}}}]"
	s.Expect(s.Refused(engine(spec + another))).To(And(ContainSubstring("has 1 problem"), ContainSubstring("spec.env[0]")))
	s.Expect(s.Refused(engine(spec + ", hostNetwork: true"))).To(ContainSubstring(exposed))
}

func TestAStalledEngineNamesNoKeyAndConvergesOnItsAuthorsWord(t *testing.T) {
	s := suite.Scope(t)
	spec := loginFrom("") + ", " + monitored + ", env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: hiden}}}]"
	s.Apply(login("password: p, hidden: h"))
	s.Expect(s.Refused(engine(spec))).To(ContainSubstring(`did you mean "hidden"?`))
	withoutAdmission(s, func() { s.Apply(engine(spec)) })
	stalled := s.Field("lmc/kv", `{.status.conditions[?(@.type=="Stalled")].message}`)
	s.Eventually(stalled).Should(ContainSubstring(exposed))

	s.Run("annotate", "lmc/kv", accepted+"=true")
	s.Eventually(stalled).Should(ContainSubstring(`has no key "hiden"`))
	s.Expect(s.Run("get", "lmc,events,reports.openreports.io", "-o", "yaml")).NotTo(ContainSubstring("hidden"))
	s.Apply(login("password: p, hiden: h"))
	s.AwaitReady("lmc/kv")
}
