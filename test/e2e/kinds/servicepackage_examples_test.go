package kinds_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cases"
)

func TestTheSampleConvergesAndThenWritesNothing(t *testing.T) {
	p := newPack(t, "beacon")
	sample, err := os.ReadFile(filepath.Join(suite.Root, "config/samples/servicepackage.yaml"))
	p.Expect(err).NotTo(HaveOccurred())
	p.Apply(string(sample))
	p.AwaitConverged(string(sample))
	p.Expect(p.state()).To(Equal("Running/1.0.0/"))
	p.ExpectIdlePass("ServicePackage", p.object)

	versionless := newPack(t, "versionless")
	versionless.install("", account("NAME", ""))
	p.Expect(versionless.state()).To(Equal("Running//"))
	p.ExpectIdlePass("ServicePackage", versionless.object)
}

func TestTheOriginalsPackageRuns(t *testing.T) {
	t.Parallel()
	s := suite.In(t, packageNamespace)
	for _, shipped := range cases.Public(t, "servicepackage/refuse/*.yaml") {
		s.Expect(s.Refused(shipped)).To(And(ContainSubstring("[crd-invalid]"), ContainSubstring("[rule-invalid]")))
	}
	for _, repaired := range cases.Public(t, "servicepackage/*.yaml") {
		s.Apply(repaired)
		s.AwaitConverged(repaired)
	}
}
