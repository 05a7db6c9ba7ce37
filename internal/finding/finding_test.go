package finding

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/fieldpath"
)

func TestStringKeepsAuthorsTextOnOneLine(t *testing.T) {
	f := Finding{Rule: "r", Path: fieldpath.New("spec", "config"), Line: 4, Message: "a\n\x1b[31mé\u202e", Hint: "fix it"}
	NewWithT(t).Expect(f.String()).To(Equal(`spec.config, line 4: a\n\x1b[31mé\u202e; fix it [r]`))
}

func TestSortedPutsErrorsFirstAndDropsRepeats(t *testing.T) {
	ports := fieldpath.New("ports")
	second, tenth := Finding{Severity: Error, Path: ports.At(2)}, Finding{Severity: Error, Path: ports.At(10)}
	warning := Finding{Severity: Warning, Path: fieldpath.New("a")}
	NewWithT(t).Expect(List{warning, tenth, second, tenth}.Sorted()).To(Equal(List{second, tenth, warning}))
}

func TestPipelineRulesAreAllDescribed(t *testing.T) {
	g := NewWithT(t)
	for _, rule := range PipelineRules() {
		g.Expect([]string{rule.ID, rule.Title, rule.Reason, rule.Fix}).NotTo(ContainElement(""), rule.ID)
		g.Expect(rule.Severity).To(BeElementOf(Error, Warning), rule.ID)
	}
	g.Expect(WaivablePipelineRules()).To(And(
		ContainElements(RuleInvalidChild, RulePodSecurity, RuleNameTaken, RuleMissingReference, RuleQuotaFull),
		Not(ContainElement(BeElementOf(RuleSchema, RuleDocumentLimit, RuleNotChecked, RulePolicyCompile))),
	))
}
