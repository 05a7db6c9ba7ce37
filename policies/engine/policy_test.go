package engine

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

func compile(rules string) (*Policy, error) {
	modules := map[string]string{"p.rego": "package p\n" + rules}
	return Compile(Source{Package: "p", Modules: modules, Data: map[string]any{}})
}

func findings(ctx context.Context, t *testing.T, rules string) (finding.List, error) {
	t.Helper()
	g := NewWithT(t)
	policy, err := compile(rules)
	g.Expect(err).NotTo(HaveOccurred())
	input, err := policy.Input(Review{Object: map[string]any{"text": "canary", "big": int64(9007199254740993)}})
	g.Expect(err).NotTo(HaveOccurred())
	return policy.Findings(ctx, input)
}

func TestWhatBreaksTheContractDoesNotCompile(t *testing.T) {
	for _, c := range []struct{ rules, message string }{
		{`deny["a"] contains http.send({})`, "p.rego:2: rego_type_error: undefined function http.send"},
		{`deny["a"] contains time.now_ns()`, "undefined function time.now_ns"},
		{`deny["a"] contains rand.intn("a", 2)`, "undefined function rand.intn"},
		{`deny["a"] contains opa.runtime()`, "undefined function opa.runtime"},
		{`deny["a"] contains x if x := count({}) with count as http.send`, "http"},
		{`deny contains "a"`, `p.rego:2: rego_compile_error: write deny["rule-id"] contains finding`},
		{`warn[input.a] contains {}`, "constant lower-case ID"},
		{
			"import data.lib.secret\ndeny.a contains secret.missing",
			"p.rego:2: rego_compile_error: the library has no package data.lib.secret",
		},
		{`allow := true`, "has no deny, warn or defaults rule"},
	} {
		_, err := compile(c.rules)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.message)), c.rules)
	}
}

func TestAFindingTakesItsRulesMetadata(t *testing.T) {
	NewWithT(t).Expect(findings(t.Context(), t, `
# METADATA
# custom: {fix: Mend it.}
deny["big"] contains {"path": ["big", 0], "message": sprintf("%d", [input.object.big])}`)).To(ConsistOf(finding.Finding{
		Rule: "big", Severity: finding.Error, Path: fieldpath.New("big").At(0), Message: "9007199254740993", Hint: "Mend it.",
	}))
}

func TestAFaultyRuleIsAnErrorAndNotSilence(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		for _, c := range []struct{ rules, message string }{
			{
				`deny["a"] contains {"path": ["a"], "message": "m"} if to_number(input.object.text) > 1`,
				"to_number cannot take its arguments",
			},
			{`deny["a"] contains {"path": ["a"], "msg": "m"}`, `unknown field "msg"`},
			{`deny["a"] contains {"path": "spec.a", "message": "m"}`, `rule a: path must be a list of keys and positions`},
			{`deny["a"] contains {"path": ["a"], "message": 1}`, "rule a: message must be a string"},
			{`deny["a"] contains "m"`, "rule a: it must be an object"},
			{`deny["a"] contains {"message": "m"}`, "lacks its path or message"},
			{`warn["a"] contains {"path": ["a"], "message": "m", "severity": "error"}`, `only to "warning"`},
		} {
			_, err := findings(t.Context(), t, c.rules)
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(c.message), Not(ContainSubstring("canary")))), c.rules)
		}
	})
}

func TestARunawayRuleEndsWithItsContext(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		_, err := findings(ctx, t, `
n := numbers.range(1, 5000)
deny["a"] contains {} if { some a in n; some b in n; some c in n; a + b + c == 0 }`)
		NewWithT(t).Expect(err).To(MatchError(context.Canceled))
	})
}
