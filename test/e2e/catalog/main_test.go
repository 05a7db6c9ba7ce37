// Package catalog_test has the catalog in its default mode, warn. Most tests label their namespace to enforce.
package catalog_test

import (
	"testing"

	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m, "--set=audit.eventDelay=3s") }

func inMode(t *testing.T, mode string) *e2e.Scope {
	t.Helper()
	return suite.WithCatalog(t, mode)
}

func enforced(t *testing.T) *e2e.Scope {
	t.Helper()
	t.Parallel()
	return inMode(t, "enforce")
}

var (
	workload, deployment = e2e.Workload, e2e.Deployment
	reads, secret        = e2e.Reads, e2e.Secret
	together             = e2e.Together
)

// dryRun returns a function, for Eventually, that gives all that kubectl says of a request.
func dryRun(s *e2e.Scope, stdin string, args ...string) func() string {
	return func() string {
		output, _ := s.Try(stdin, append(args, "--dry-run=server")...)
		return output
	}
}

// report reads the namespace's results, each as "KIND/NAME RULE".
func report(s *e2e.Scope) func() (string, error) {
	return s.Field("reports.openreports.io",
		`{range .items[*].results[*]}{.resources[0].kind}/{.resources[0].name} {.rule}{"\n"}{end}`)
}
