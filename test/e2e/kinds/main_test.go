// Package kinds_test holds what is special to each built-in kind. Its tests count on the cluster's three nodes,
// so those of Persistence, which add and delete nodes, have a package of their own.
package kinds_test

import (
	"testing"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m, cluster.ConvergeAll...) }

// running returns a new scope in which a resource of manifest is ready.
func running(t *testing.T, resource, manifest string) *e2e.Scope {
	t.Helper()
	s := suite.Scope(t)
	s.Apply(manifest)
	s.AwaitReady(resource)
	return s
}
