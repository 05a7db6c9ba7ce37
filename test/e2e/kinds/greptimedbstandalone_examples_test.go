package kinds_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cases"
)

func TestTheOriginalsDatabasesRun(t *testing.T) {
	t.Parallel()
	examples := cases.Public(t, "greptimedbstandalone/*.yaml")
	suite.Scope(t).InstallCRD("monitoring.coreos.com/v1", "PodMonitor")
	for name, manifest := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.Scope(t)
			// One example's placeholder is not base64.
			manifest := strings.Replace(manifest, "\ndata:", "\nstringData:", 1)
			s.Apply(manifest)
			s.AwaitConverged(manifest)
			s.Expect(s.Field("gts", "{.items[*].status.standalonePhase}")()).To(Equal("Running"))
		})
	}
}
