package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/e2e"
)

func TestLoginsAndTokensInTheConfigStayOutOfTheConfigMap(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	reply := s.Apply(db(base + `, config: "user_provider = 'static_user_provider:cmd:admin=CANARY-1'\n` +
		`logging.otlp_headers = {Authorization = 'CANARY-2', x-database = 'metrics'}"`))
	s.AwaitReady("gts/db")
	s.Expect(reply).To(And(ContainSubstring("[inline-credential]"), Not(ContainSubstring("CANARY"))))
	s.Expect(e2e.Get[corev1.ConfigMap](s, dbChild).Data["config.toml"]).
		To(And(ContainSubstring("x-database"), Not(ContainSubstring("CANARY"))))
	s.Expect(string(e2e.Get[corev1.Secret](s, dbChild).Data["config.toml"])).
		To(And(ContainSubstring("CANARY-1"), ContainSubstring("CANARY-2")))
	s.Expect(e2e.Get[corev1.Pod](s, dbChild+"-0").Spec.Volumes).
		To(ContainElement(And(HaveField("Name", "config"), HaveField("Secret", Not(BeNil())))))
}

func TestAnOldImageGetsTheFlagThatItHas(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, db(`base: {main: {image: "greptime/greptimedb:v0.11.3"}}`))
	s.Expect(e2e.Get[corev1.Pod](s, dbChild+"-0").Spec.Containers[0].Args).
		To(And(ContainElement("--rpc-addr"), Not(ContainElement("--rpc-bind-addr"))))
}

func TestMovingTheDataInTheConfigWarns(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(db(base + `, config: "storage.data_home = '/data/greptimedb/first'"`))
	s.Expect(s.Apply(db(base + `, config: "enable_telemetry = false"`))).
		To(MatchRegexp(`storage.data_home changes.*\[data-moved\]`))
}

// The rule only warns. This API server predates Kubernetes 1.36, so rehearsal refuses.
func TestTheAPIServerDecidesOnADigitBeforeTheName(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Expect(s.Refused(namedDatabase("2024-metrics", base))).
		To(MatchRegexp(`metadata.name: .*DNS-1035.*\[invalid-child\]`))
}
