package explain

import (
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/guards"
)

var (
	size = finding.Rule{
		ID:       "size",
		Severity: finding.Error,
		Title:    "It fits",
		Reason:   "It would not.",
		Fix:      "Shrink\x1b it.",
	}
	hue = finding.Rule{ID: "hue", Severity: finding.Warning, Title: "It is blue"}

	sample = Groups{
		{Name: "Widget", Alias: "widgets", Rules: []finding.Rule{hue, size}},
		{Name: "catalog/gadgets", Rules: []finding.Rule{size}},
		{Name: allKinds, Rules: []finding.Rule{{ID: "schema", Severity: finding.Error, Waivable: true}}},
	}
)

func explained(groups Groups, topic string) (string, error) {
	var out strings.Builder
	err := groups.Explain(&out, topic)
	return out.String(), err
}

func TestExplainTellsOfARuleInEachGroupThatHasIt(t *testing.T) {
	const body = "  What: It fits\n  Why:  It would not.\n  Fix:  Shrink\\x1b it.\n  See:  docs/reference/rules/"
	NewWithT(t).Expect(explained(sample, "[size]")).To(Equal(
		"size (Widget; refuses, cannot be waived)\n" + body + "widget.md#size\n\n" +
			"size (catalog/gadgets; refuses, cannot be waived)\n" + body + "gadgets.md#size\n"))
}

func TestExplainTakesAGroupByItsNameOrAlias(t *testing.T) {
	g := NewWithT(t)
	for _, topic := range []string{"Widget", "widget", "widgets"} {
		g.Expect(explained(sample, topic)).To(And(
			ContainSubstring("hue (Widget; warns)"), ContainSubstring("size (Widget;"), Not(ContainSubstring("gadgets"))))
	}
	g.Expect(explained(sample, "schema")).To(HavePrefix("schema (All kinds; refuses)\n"))
}

func TestAnUnknownTopicIsAnError(t *testing.T) {
	want := map[string]string{"shema": `did you mean "schema"?`, "zzzzzzzz": "lists them", "": "lists them"}
	for topic, ending := range want {
		_, err := explained(sample, topic)
		NewWithT(t).Expect(err).To(MatchError(HaveSuffix(ending)))
	}
}

func TestListAndTopicsHaveEveryRule(t *testing.T) {
	g := NewWithT(t)
	g.Expect(sample.Topics()).To(Equal([]string{"Widget", "catalog/gadgets", "hue", "schema", "size"}))
	var out strings.Builder
	g.Expect(sample.List(&out)).To(Succeed())
	g.Expect(out.String()).
		To(HavePrefix("Widget\n  hue   warning  It is blue\n  size  error    It fits\n\n"))
}

func TestAPolicysRulesHaveItsNameAndNoPage(t *testing.T) {
	g := NewWithT(t)
	policy := &v1alpha1.Policy{ObjectMeta: metav1.ObjectMeta{Name: "widgets"}}
	policy.Spec.Modules = map[string]string{
		"a.rego": "package a\ndeny.big contains {\"path\": [], \"message\": \"is big\"}",
	}
	groups, err := ofPolicies([]*guards.Policy{{Object: policy}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(explained(groups, "widgets/big")).To(And(
		HavePrefix("widgets/big (Policy widgets; refuses)\n  What: (its METADATA has no title)\n"),
		Not(ContainSubstring("See:")),
	))
}

func TestEveryBuiltInRulePointsAtItsSectionOfTheManual(t *testing.T) {
	g := NewWithT(t)
	groups, err := Load()
	g.Expect(groups, err).NotTo(BeEmpty())
	see := regexp.MustCompile(`See:  (\S+)#(\S+)\n`)
	for _, group := range groups {
		for _, rule := range group.Rules {
			link := see.FindStringSubmatch(describe(group, rule))
			g.Expect(link).NotTo(BeNil(), rule.ID)
			page, err := os.ReadFile("../../../../" + link[1])
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(strings.Contains(string(page), "\n## "+link[2]+"\n")).To(BeTrue(), link[0])
		}
	}
}
