package webhooks

import (
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

func TestALongWarningKeepsItsFixAndRuleAndContinuesInAnother(t *testing.T) {
	long := finding.Finding{
		Rule:    "r",
		Path:    fieldpath.New("spec"),
		Line:    4,
		Message: strings.Repeat("word ", 60) + "end",
		Hint:    "mend it",
	}
	NewWithT(t).Expect(warnings(label("Pod", "a"), finding.List{long}, verdictBudget)).To(HaveExactElements(
		`Pod "a": spec, line 4: `+strings.Repeat("word ", 43)+"...; mend it [r]",
		`Pod "a": ... `+strings.Repeat("word ", 17)+"end",
	))
}

func TestNoWarningNeedsMoreThanTheAPIServerKeeps(t *testing.T) {
	text := func(t *rapid.T, most int) string {
		return strings.Repeat(
			rapid.SampledFrom([]string{"a", "é", "word ", "\x00", "is immutable "}).Draw(t, "unit"),
			rapid.IntRange(0, most).Draw(t, "count"),
		)
	}
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		f := finding.Finding{
			Rule: strings.Repeat("r", rapid.IntRange(1, 128).Draw(t, "rule")), Path: fieldpath.New("spec", text(t, 300)),
			Message: text(t, 2000), Hint: "fix" + text(t, 300),
		}
		object := label("Deployment", text(t, 253))
		first, _ := splitWarning(object, f)
		g.Expect(utf8.RuneCountInString(first)).To(BeNumerically("<=", uncutWarning))
		g.Expect(first).To(And(HavePrefix(`Deployment "`), ContainSubstring("; fix"), HaveSuffix(" ["+f.Rule+"]")))
		budget := rapid.IntRange(defaultsBudget, verdictBudget).Draw(t, "budget")
		g.Expect(len(strings.Join(warnings(object, finding.List{f, f, f, f, f}, budget), ""))).To(BeNumerically("<=", budget))
	})
}
