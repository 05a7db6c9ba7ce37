package engine

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"upfront.dev/upfront/internal/metrics"
)

// using selects an evaluator until the test ends.
func using(t *testing.T, name string) {
	t.Helper()
	previous := selection.Load()
	t.Cleanup(func() { selection.Store(previous) })
	NewWithT(t).Expect(SelectEvaluator(name)).To(Succeed())
}

// withEachEvaluator runs test once with plans and once with OPA's evaluator.
func withEachEvaluator(t *testing.T, test func(*testing.T)) {
	t.Helper()
	for _, name := range []string{EvaluatorPlan, EvaluatorOPA} {
		t.Run(name, func(t *testing.T) {
			using(t, name)
			test(t)
		})
	}
}

const denies = `deny["a"] contains {"path": ["a"], "message": "m"}`

func TestTheEvaluatorFollowsTheSelectionAndTheProgram(t *testing.T) {
	for _, c := range []struct {
		name, rules string
		want        evaluator
	}{
		{EvaluatorPlan, denies, &planQuery{}},
		{EvaluatorPlan, denies + ` if count([]) == 1 with count as 1`, &topdownQuery{}},
		{EvaluatorOPA, denies, &topdownQuery{}},
		{EvaluatorBoth, denies, comparedQuery{}},
	} {
		using(t, c.name)
		g := NewWithT(t)
		policy, err := compile(c.rules)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(policy.findings).To(BeAssignableToTypeOf(c.want), c.rules)
		g.Expect(answer(t, policy, "name")).To(Equal("m"))
	}
}

func TestTheEnvironmentChoosesUnlessThereIsASelection(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(EvaluatorVariable, EvaluatorOPA)
	g.Expect(selectedEvaluator()).To(Equal(EvaluatorOPA))
	t.Setenv(EvaluatorVariable, "fast")
	g.Expect(compile(denies)).Error().To(MatchError(ContainSubstring(`UPFRONT_EVALUATOR: there is no evaluator "fast"`)))
	using(t, EvaluatorPlan)
	g.Expect(selectedEvaluator()).To(Equal(EvaluatorPlan))
}

func TestWhatOPASkipsDoesNotFailAPlan(t *testing.T) {
	using(t, EvaluatorPlan)
	for _, skipped := range []string{`to_number(input.object.text) > 0`, `count(numbers.range(1, 100000000)) > 0`} {
		rules := denies + "\n" +
			`deny["b"] contains {} if { ` + skipped + `; input.object.text == "other" }`
		NewWithT(t).Expect(findings(t.Context(), t, rules)).To(ConsistOf(HaveField("Rule", "a")), skipped)
	}
}

func TestEachFallbackIsCounted(t *testing.T) {
	using(t, EvaluatorPlan)
	for counter, rules := range map[prometheus.Counter]string{
		metrics.RegoUnsupported: denies + ` if count([]) == 1 with count as 1`,
		metrics.RegoFailed: denies + "\n" +
			`deny["b"] contains {} if { to_number(input.object.text) > 0; input.object.text == "other" }`,
	} {
		before := testutil.ToFloat64(counter)
		NewWithT(t).Expect(findings(t.Context(), t, rules)).To(HaveLen(1))
		NewWithT(t).Expect(testutil.ToFloat64(counter)).To(Equal(before+1), rules)
	}
}

// fixedAnswer is an evaluator that always says the same.
type fixedAnswer struct {
	result topdown.QueryResult
	err    error
}

func (a fixedAnswer) evaluate(context.Context, *Input, *budget) (topdown.QueryResult, error) {
	return a.result, a.err
}

func TestBothFailsOnADifferenceWithoutQuotingIt(t *testing.T) {
	using(t, EvaluatorBoth)
	for _, wrong := range []fixedAnswer{
		{result: topdown.QueryResult{"deny": ast.StringTerm("canary")}},
		{err: &topdown.Error{Code: topdown.BuiltinErr, Message: "upper: canary"}},
	} {
		g := NewWithT(t)
		policy, err := compile(denies)
		g.Expect(err).NotTo(HaveOccurred())
		policy.findings.(comparedQuery).plan.reference = func() (evaluator, error) { return wrong, nil }
		input, err := policy.Input(Review{})
		g.Expect(err).NotTo(HaveOccurred())
		_, err = policy.Findings(t.Context(), input)
		g.Expect(err).To(And(MatchError(errEvaluatorsDiffer), MatchError(Not(ContainSubstring("canary")))))
	}
}

func TestALenientQueryOfRegoV0ReadsEachEvaluationsData(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		g := NewWithT(t)
		compiler, err := ast.CompileModulesWithOpt(
			map[string]string{"p.rego": "package p\nviolation[n] { n := to_number(data.inventory[_]) }"},
			ast.CompileOpts{ParserOptions: ast.ParserOptions{RegoVersion: ast.RegoV0}})
		g.Expect(err).NotTo(HaveOccurred())
		same := func() (*ast.Compiler, error) { return compiler, nil }
		queries := &evaluators{compiler: compiler, lenient: true, recompile: same}
		query, err := queries.forQuery(ast.MustParseBody("found = data.p.violation"))
		g.Expect(err).NotTo(HaveOccurred())
		for data, want := range map[string]string{
			`{"inventory": ["1", "many"]}`: "{1}", `{"inventory": ["2"]}`: "{2}", `{}`: "set()",
		} {
			result, err := query.evaluate(t.Context(), &Input{data: ast.MustParseTerm(data)}, &budget{})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(result["found"].String()).To(Equal(want))
		}
	})
}

func TestAnObjectIsConvertedOnceForAllPolicies(t *testing.T) {
	g := NewWithT(t)
	policy, err := compile(denies)
	g.Expect(err).NotTo(HaveOccurred())
	var shared Conversions
	converted := func(object map[string]any) ast.Value {
		input, err := policy.Input(Review{Object: object, Conversions: &shared})
		g.Expect(err).NotTo(HaveOccurred())
		return input.term.Get(ast.StringTerm("object")).Value
	}
	object := map[string]any{"name": "a"}
	g.Expect(converted(object)).To(BeIdenticalTo(converted(object)))
	g.Expect(converted(map[string]any{"name": "b"}).String()).To(Equal(`{"name": "b"}`))
}
