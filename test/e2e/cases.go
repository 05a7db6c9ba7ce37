package e2e

import (
	"strings"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
)

// RunCase applies a case with kubectl, and expects its verdict. It returns what kubectl printed for the subject.
func (s *Scope) RunCase(c cases.Case) string {
	s.T.Helper()
	if setUp := c.Prerequisites + "\n---\n" + c.Old; strings.Contains(setUp, "kind:") {
		s.Apply(setUp)
	}
	as := "--as=" + c.As
	finding := And(ContainSubstring(c.Field), HaveSuffix("["+c.Rule+"]"))
	if c.Verdict == "refuse" {
		reply := s.Refused(c.Subject, as)
		s.Expect(reply).To(MatchRegexp(`has \d+ problems?:`))
		s.Expect(strings.Split(reply, "\n")).To(ContainElement(And(HavePrefix("  "), finding)))
		return reply
	}
	output := s.Apply(c.Subject, as)
	if c.Verdict == "warn" {
		s.Expect(strings.Split(output, "\n")).To(ContainElement(And(HavePrefix("Warning: "), finding)))
	}
	return output
}

// AwaitConverged waits until the custom resources in a manifest are Ready, with no pod or claim rejected.
func (s *Scope) AwaitConverged(text string) {
	s.T.Helper()
	awaited := 0
	for _, object := range manifest.Read([]string{manifest.Stdin}, strings.NewReader(text)).Objects {
		kind := object.GroupVersionKind().GroupKind()
		if strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io") {
			s.AwaitReady(kind.String() + "/" + object.GetName())
			awaited++
		}
	}
	s.Expect(awaited).NotTo(BeZero(), "no custom resource in %s", text)
	s.Expect(s.Events()).NotTo(ContainElement(HavePrefix("FailedCreate")))
}
