package main

import (
	"os"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/internal/explain"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/test/cases"
)

// Other tests run the acceptance cases and the examples of the catalog.
func TestTheOfflineExamplesBreakTheirRules(t *testing.T) {
	g := NewWithT(t)
	const folder = "../../../../test/cases/rules/"
	files, err := os.ReadDir(folder)
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		text, err := os.ReadFile(folder + file.Name())
		g.Expect(err).NotTo(HaveOccurred())
		for _, example := range examplesOf(t, file.Name(), string(text)) {
			if example.Finding != "" {
				continue
			}
			t.Run(example.Group+"/"+example.Rule, func(t *testing.T) {
				t.Parallel()
				g := NewWithT(t)
				found := findingOf(t.Context(), example)
				g.Expect(found).To(HaveSuffix(example.Rule + "]"))
			})
		}
	}
}

func examplesOf(t *testing.T, archive, text string) []cases.Example {
	t.Helper()
	examples, err := cases.Examples(fstest.MapFS{"test/cases/rules/" + archive: {Data: []byte(text)}})
	NewWithT(t).Expect(examples, err).NotTo(BeEmpty())
	return examples
}

func monitor(verdict, replicas string) string {
	return "-- " + verdict + "/a.yaml --\n# rule: replicas-negative\napiVersion: cozystack.io/v1alpha1\n" +
		"kind: WorkloadMonitor\nmetadata:\n  name: a\nspec: {selector: {app: a}, replicas: " + replicas + "}\n"
}

func TestARuleNeedsAnExampleThatBreaksIt(t *testing.T) {
	rule := finding.Rule{ID: "replicas-negative", Title: "It is not negative", Severity: finding.Error, Fix: "Use 0."}
	groups := explain.Groups{
		{Name: "WorkloadMonitor", Rules: []finding.Rule{rule}},
		{Name: "Persistence", Rules: []finding.Rule{rule}},
	}
	g := NewWithT(t)
	for _, useless := range []string{monitor("refuse", "1"), monitor("warn", "-1")} {
		_, err := rulePages(t.Context(), groups, examplesOf(t, "workloadmonitor.txtar", useless))
		g.Expect(err).To(MatchError(ContainSubstring("no example breaks the rule replicas-negative of WorkloadMonitor")))
	}

	examples := examplesOf(t, "workloadmonitor.txtar", monitor("refuse", "-100")+monitor("refuse", "-1"))
	pages, err := rulePages(t.Context(), groups, examples)
	g.Expect(pages, err).To(HaveLen(2))
	own, err := render("rules.md.tmpl", pages[0])
	g.Expect(string(own), err).To(And(
		ContainSubstring("\n## replicas-negative\n"),
		ContainSubstring("metadata: {name: a}\nspec: {selector: {app: a}, replicas: -1}\n```"),
		MatchRegexp("```text\nspec.replicas: .* \\[replicas-negative\\]\n```"),
		HaveSuffix("**Fix:** Use 0.\n"),
	))
	shared, err := render("rules.md.tmpl", pages[1])
	g.Expect(string(shared), err).To(ContainSubstring("(workloadmonitor.md#replicas-negative)"))

	groups[1].Rules[0].Title = "Another rule of that ID"
	_, err = rulePages(t.Context(), groups, examples)
	g.Expect(err).To(MatchError(ContainSubstring("replicas-negative of Persistence")))
}

func TestShortenKeepsDocumentsAndDecodesPayloads(t *testing.T) {
	documents := []string{"# why\nspec:\n  config: |\n    a = 1\n  ports:\n    - 80\n", "payload: eyJhIjogMX0=\n"}
	NewWithT(t).Expect(shorten(documents)).To(Equal(`spec:
  config: |
    a = 1
  ports: [80]
---
# Shown decoded. The field holds this as JSON, in base64.
payload: {"a": 1}`))
}
