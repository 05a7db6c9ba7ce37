package kinds_test

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cases"
)

func TestTheOriginalsEnginesRun(t *testing.T) {
	t.Parallel()
	examples := cases.Public(t, "lmcacheengine/*.yaml")
	suite.Scope(t).Run("label", "node", "node-1", "feature.node.kubernetes.io/amd-gpu=true")
	for name, manifest := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.Scope(t)
			// One example leaves this Secret to its reader.
			s.Run("create", "secret", "generic", "lmcache-l2-master-key", "--from-literal=master=0123456789abcdef")
			manifest := regexp.MustCompile(`(?m)^  namespace: .*$`).ReplaceAllString(manifest, "")
			s.Apply(manifest)
			s.AwaitConverged(manifest)
		})
	}
}

func TestRefusalsThatNeedTheCluster(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(engine(""))
	s.Expect(s.Refused(namedEngine("kv-metrics", ""))).To(ContainSubstring("[name-taken]"))
	s.Expect(s.Refused(engine("tolerations: [{key: a b}]"))).
		To(MatchRegexp(`spec.tolerations\[0\].key: .*\[invalid-child\]`))
	s.Expect(s.Refused(engine("env: [{name: A, valueFrom: {resourceFieldRef: {resource: x}}}]"))).
		To(MatchRegexp(`spec.env\[0\].valueFrom.*\[invalid-child\]`))

	s.Run("create", "secret", "generic", "other-resp-auth")
	s.Apply(login("password: a"))
	s.Expect(s.Refused(namedEngine("other", loginFrom("")))).To(ContainSubstring("[name-taken]"))

	s.Run("label", "namespace", s.Namespace, "pod-security.kubernetes.io/enforce=baseline")
	s.Expect(s.Refused(engine("privileged: true"))).To(MatchRegexp(`spec.privileged: .*\[pod-security\]`))
	s.Expect(s.Apply(engine("priorityClassName: absent"))).
		To(And(ContainSubstring("[missing-reference]"), ContainSubstring("[cache-restart]")))
}
