package lifecycle_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestADatabaseDeletesItsClaimAndNoCopyOfIt(t *testing.T) {
	t.Parallel()
	for _, cascade := range []string{"background", "foreground"} {
		t.Run(cascade, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, database)
			s.converge()
			backup := s.copyChildren("-backup", func(claim *unstructured.Unstructured) {
				unstructured.RemoveNestedField(claim.Object, "spec", "volumeName")
			}, s.list("pvc"))
			s.converge("datanodeStorage:", "replicas: 0, datanodeStorage:")
			s.Run("delete", s.object, "--cascade="+cascade)
			s.Expect(s.identities("pvc")()).To(Equal(backup))
		})
	}
}

func TestARetainedClaimGoesOnlyWithADatabaseThatHasUsedIt(t *testing.T) {
	t.Parallel()
	s := newSubject(t, database)
	remove := func() {
		s.Run("delete", s.object)
		s.Eventually(s.identities("statefulsets,pods")).Should(BeEmpty())
	}
	s.converge("Delete", "Retain")
	retained := s.identities("pvc")()
	s.Expect(retained).To(HaveLen(1))
	remove()

	for _, unused := range [][]string{
		{"fs: {", "fs: {name: scratch, "},
		{"fs: {", "fs: {useEmptyDir: true, "},
		{"datanodeStorage:", "replicas: 0, datanodeStorage:"},
	} {
		s.converge(unused...)
		remove()
		s.Expect(s.identities("pvc")()).To(Equal(retained), unused[1])
	}
	s.Apply(strings.Replace(s.manifest("keys", "later"), "metadata: {",
		`metadata: {annotations: {upfront.dev/await-secrets: "true"}, `, 1))
	s.Eventually(s.ready).Should(ContainSubstring("WaitingForSecret"))
	remove()
	s.Expect(s.identities("pvc")()).To(Equal(retained))

	s.converge()
	remove()
	s.Expect(s.identities("pvc")()).To(BeEmpty())
}

func TestAClaimThatTheStatusLacksGoesWithItsPausedDatabase(t *testing.T) {
	t.Parallel()
	s := newSubject(t, database)
	s.converge()
	s.converge("datanodeStorage:", "replicas: 0, datanodeStorage:")
	s.Eventually(s.Field("statefulsets", "{..status.replicas}")).Should(Equal("0"))
	s.Run("patch", s.object, "--subresource=status", "--type=merge", "-p", `{"status": {"volumeClaims": null}}`)
	s.Run("delete", s.object)
	s.Expect(s.identities("pvc")()).To(BeEmpty())
}
