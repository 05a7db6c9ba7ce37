package admission_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/test/e2e"
)

// Each case is applied once, for its verdict, for check's agreement with that, and for its convergence.
func TestCases(t *testing.T) {
	t.Parallel()
	for _, c := range cases.Load(t, "*") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			var s *e2e.Scope
			converges := c.Verdict == "accept"
			if strings.HasPrefix(c.Name, "servicepackage/") {
				s = suite.In(t, packages)
				converges = c.Verdict != "refuse"
			} else {
				s = suite.Scope(t)
			}
			output := s.RunCase(c)
			if !c.NeedsCluster {
				expectCheckToAgree(s, c, output)
			}
			if converges {
				s.AwaitConverged(c.Subject)
			}
		})
	}
}

// expectCheckToAgree compares the rules that check raises for a case with those in kubectl's output.
func expectCheckToAgree(s *e2e.Scope, c cases.Case, output string) {
	subject := manifest.Read([]string{manifest.Stdin}, strings.NewReader(c.Subject)).Objects[0]
	offline, _ := check(s, c.Prerequisites+"\n---\n"+c.Subject, "--old", file(s, c.Old))
	offline = slices.DeleteFunc(offline, func(f finding) bool {
		return f.Kind != subject.GetKind() || f.Name != subject.GetName()
	})
	s.Expect(rules(offline, "error")).To(ConsistOf(told(output, "  ")))
	if c.Verdict == "refuse" {
		s.Expect(rules(offline, "error")).NotTo(BeEmpty())
		return
	}

	// A warning may differ only where check has said that it could not tell, or where only a cluster can give it.
	onlyLive := []string{"missing-reference", "quota-full", "pull-secret"}
	warnings := rules(offline, "warning")
	decided := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			rule, field, _ := strings.Cut(line, " ")
			return slices.Contains(warnings, "not-checked "+field) || slices.Contains(onlyLive, rule)
		})
	}
	s.Expect(decided(warnings)).To(ConsistOf(decided(told(output, `Warning: \w+ "[^"]*": `))))
}
