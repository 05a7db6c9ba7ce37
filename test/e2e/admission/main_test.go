// Package admission_test checks verdicts across the built-in kinds: those of the cases, what rehearsal must find
// and what it must not, and that `upfront check` says what the cluster says.
package admission_test

import (
	"testing"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m, cluster.ConvergeAll...) }
