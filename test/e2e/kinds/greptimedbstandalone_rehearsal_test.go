package kinds_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatKubernetesWouldRejectIsRefusedOnTheAuthorsField(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	for field, spec := range map[string]string{
		"spec.base.volumes[0].nfs.path": `base: {main: {image: a}, volumes: [{name: v, nfs: {server: a, path: relative}}]}`,
		"spec.base.additionalContainers[0].terminationMessagePolicy": `base: {main: {image: a}, ` +
			`additionalContainers: [{name: b, image: b, terminationMessagePolicy: X}]}`,
		"spec.base.tolerations[0].key":   `base: {main: {image: a}, tolerations: [{key: a b}]}`,
		"spec.service.loadBalancerClass": base + `, service: {type: LoadBalancer, loadBalancerClass: a b}`,
		"spec.base.main.volumeMounts": `base: {main: {image: a,
  volumeMounts: [{name: logs, mountPath: /a, mountPropagation: X}]}}`,
	} {
		s.Expect(strings.Split(s.Refused(db(spec)), "\n")).To(HaveExactElements(
			HaveSuffix("has 1 problem:"), And(HavePrefix("  "+field+": "), HaveSuffix("[invalid-child]"))))
	}
}

func TestAbsentReferencesWarnAndHideNothing(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	manifest := db(`base: {serviceAccountName: later, main: {image: a}}`)
	s.Expect(s.Apply(manifest, "--dry-run=server")).
		To(ContainSubstring(`spec.base.serviceAccountName: ServiceAccount "later" does not exist`))

	s.Run("label", "namespace", s.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	s.Eventually(func() string {
		output, _ := s.Try(manifest, "apply", "--dry-run=server", "-f", "-")
		return output
	}).Should(And(ContainSubstring("[missing-reference]"), ContainSubstring("denied"), ContainSubstring("[pod-security]")))
}

func TestAFullQuotaWarnsAndAnUnmetOneRefuses(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "quota", "small", "--hard=requests.cpu=1")
	s.Eventually(s.Field("quota/small", "{.status.used}")).ShouldNot(BeEmpty())
	s.Expect(s.Refused(db(base))).To(ContainSubstring("must specify requests.cpu"))
	s.Expect(s.Apply(db(`base: {main: {image: a, resources: {requests: {cpu: 2}}}}`))).To(ContainSubstring("[quota-full]"))
}

func TestAForeignObjectsNameIsRefusedButAPredecessorsIsNot(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "configmap", dbChild, "--from-literal=theirs=1")
	s.Expect(s.Refused(db(base))).To(ContainSubstring(`metadata.name: ConfigMap "db-standalone" exists`))
	s.Run("delete", "configmap", dbChild)
	for range 3 {
		s.Apply(db(base))
		s.AwaitReady("gts/db")
		s.Run("delete", "gts/db")
	}
}
