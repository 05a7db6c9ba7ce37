package admission_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnExceptionWaivesWhatRehearsalRefuses(t *testing.T) {
	t.Parallel()
	s, manifest := suite.Scope(t), database("main: {"+image+"}")
	// The real pod would pass, since the StatefulSet's controller makes it.
	require(s, "by-controllers", "pods", `request.userInfo.username.startsWith("system:serviceaccount:kube-system:")`)
	s.Eventually(dryRun(s, manifest)).
		Should(And(ContainSubstring("denied the request"), ContainSubstring("[invalid-child]")))

	s.Apply(fmt.Sprintf(`{apiVersion: upfront.dev/v1alpha1, kind: PolicyException, metadata: {name: %[1]s}, spec: {
  rules: [invalid-child, pod-security], objects: [{kind: GreptimeDBStandalone, namespace: %[1]s}], reason: tried,
    expires: "2099-01-01T00:00:00Z"}}`,
		s.Namespace))
	s.Eventually(dryRun(s, manifest)).
		Should(And(ContainSubstring("waives it until"), HaveSuffix("created (server dry run)")))
	s.Apply(manifest)
	s.AwaitReady("gts/db")
}
