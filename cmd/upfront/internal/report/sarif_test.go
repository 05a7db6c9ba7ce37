package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

// forCodeScanning returns the run of a result, which must have all that GitHub requires.
func forCodeScanning(g Gomega, result *offline.Result) (sarifRun, map[string]sarifRule) {
	var out bytes.Buffer
	g.Expect(writeSARIF(&out, result, Options{})).To(Succeed())
	var log sarifLog
	g.Expect(json.Unmarshal(out.Bytes(), &log)).To(Succeed())
	run, rules := log.Runs[0], map[string]sarifRule{}
	for _, rule := range run.Tool.Driver.Rules {
		rules[rule.ID] = rule
		for _, text := range []sarifText{rule.ShortDescription, rule.FullDescription, rule.Help} {
			g.Expect(len(text.Text)).To(And(BeNumerically(">", 0), BeNumerically("<=", 1024)), rule.ID)
		}
	}
	g.Expect(len(run.Results)).To(BeNumerically("<=", 25_000))
	for _, r := range run.Results {
		g.Expect(rules).To(HaveKey(r.RuleID))
		g.Expect(r.Locations).To(HaveLen(1))
		at := r.Locations[0].Physical
		g.Expect(at.Artifact.URI).NotTo(BeElementOf("", "-", "."))
		least := min(at.Region.StartLine, at.Region.StartColumn, at.Region.EndLine, at.Region.EndColumn)
		g.Expect(least).To(BeNumerically(">", 0))
	}
	return run, rules
}

func checkStdin(t *testing.T, text string) *offline.Result {
	t.Helper()
	return offline.Policies{Settings: guards.Settings{Kinds: builtin.Guards(), Namespace: "upfront-system"}}.
		Run(t.Context(), manifest.Read([]string{manifest.Stdin}, strings.NewReader(text)), offline.Options{})
}

func TestSARIFDescribesBuiltInAndUsersRules(t *testing.T) {
	g := NewWithT(t)
	run, rules := forCodeScanning(g, checkStdin(t, `
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: own}
spec:
  match: {kinds: [{apiVersion: v1, kind: ConfigMap}]}
  modules:
    policy.rego: |
      package policy

      # METADATA
      # title: It has no key a
      # description: `+strings.Repeat("long ", 400)+`
      deny["titled"] contains {"path": ["data"], "message": "has a"} if input.object.data.a

      deny["bare"] contains {"path": ["data"], "message": "has a"} if input.object.data.a
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: b}}
---
apiVersion: greptime.io/v1alpha1
kind: GreptimeDBStandalone
metadata: {name: db}
spec: {base: {main: {image: "greptime/greptimedb:v1.1.4"}}, rpcPort: 4000, tls: {secretName: elsewhere}}
`))
	g.Expect(rules["own/titled"].ShortDescription.Text).To(Equal("It has no key a"))
	g.Expect(rules["own/bare"].ShortDescription.Text).To(Equal("own/bare"))
	g.Expect(rules["port-clash"].ShortDescription.Text).To(ContainSubstring(" "))
	g.Expect(rules["not-checked"].ShortDescription.Text).To(Equal("Every fact that a rule needs is known"))
	g.Expect(run.Results[0].Locations[0].Physical.Artifact.URI).To(Equal("standard-input"))
}

func TestSARIFLocatesAProblemOfNoFile(t *testing.T) {
	g := NewWithT(t)
	run, _ := forCodeScanning(g, checkStdin(t, ""))
	g.Expect(run.Results).To(ConsistOf(HaveField("RuleID", unusable)))
}

func TestSARIFMessagesHaveNoPlaceholdersOrLinks(t *testing.T) {
	g := NewWithT(t)
	run, _ := forCodeScanning(g, &offline.Result{Problems: []manifest.Problem{{Message: "{0} {{ a }} [b](c)"}}})
	g.Expect(run.Results[0].Message.Text).To(Equal(`{{0}} {{{{ a }}}} [b\](c)`))
}

func TestSARIFLeavesOutWarningsPastTheLimit(t *testing.T) {
	g := NewWithT(t)
	warning := offline.Finding{Finding: finding.Finding{Rule: "p/w", Severity: finding.Warning}}
	findings := slices.Repeat([]offline.Finding{warning}, 25_000)
	findings = append(findings, offline.Finding{Finding: finding.Finding{Rule: "p/e", Severity: finding.Error}})
	run, _ := forCodeScanning(g, &offline.Result{Verdicts: []offline.Verdict{{Findings: findings}}})
	g.Expect(run.Results[0].RuleID).To(Equal("p/e"))
	g.Expect(run.Results[len(run.Results)-1].Message.Text).To(Equal("2 more results are left out"))
}
