package admission_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// withEnv is a database with variables whose names and values have the given lengths.
func withEnv(count, name, value int) string {
	var env strings.Builder
	for i := range count {
		fmt.Fprintf(&env, "{name: E%0*d, value: %s},", name-1, i, strings.Repeat("v", value))
	}
	return database("main: {" + image + ", env: [" + env.String() + "]}")
}

// kubectl's client-side apply would copy the object into an annotation, which has a lower limit.
const serverSide = "--server-side"

var pastTheLimit = And(ContainSubstring("bytes in etcd, and the limit is 1540096"),
	ContainSubstring("[document-limit]"))

func TestAChildMustFitEtcdWithItsManagedFields(t *testing.T) {
	s := suite.Scope(t)
	// Managed fields repeat the name of each variable, and not its value.
	s.Expect(s.Refused(withEnv(2500, 400, 1), serverSide)).
		To(And(pastTheLimit, ContainSubstring(`StatefulSet "db-standalone"`)))
	s.Apply(withEnv(2500, 275, 1), serverSide)
	s.AwaitReady("gts/db")
}

func TestAResourceMustLeaveRoomForItsStatus(t *testing.T) {
	s := suite.Scope(t)
	s.Expect(s.Refused(withEnv(1, 2, 1_571_000), serverSide)).
		To(And(pastTheLimit, ContainSubstring("spec: the object would take")))
	s.Apply(withEnv(1, 2, 1_535_000), serverSide)
	s.AwaitReady("gts/db")
}

func TestAStoredOversizedResourceMayChangeButNotGrow(t *testing.T) {
	s := suite.Scope(t)
	restore := s.SkipValidation()
	s.Eventually(func() (string, error) {
		return s.Try(withEnv(1, 2, 1_560_000), "apply", serverSide, "-f", "-")
	}).ShouldNot(BeEmpty())
	restore()
	s.AwaitReady("gts/db")
	s.Eventually(func() string {
		output, _ := s.Try(withEnv(1, 2, 1_560_001), "apply", serverSide, "--dry-run=server", "-f", "-")
		return output
	}).Should(pastTheLimit)
	s.Apply(withEnv(1, 3, 1_550_000), serverSide)
	s.Apply(withEnv(1, 2, 1_550_000), serverSide)
	s.AwaitReady("gts/db")
}
