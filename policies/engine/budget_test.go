package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
)

const material = `
k := concat("", ["x" | some _ in numbers.range(1, 1000)])
m := replace(k, "x", k)
n := numbers.range(1, 3000)
wide := numbers.range_step(0, 30000000, 10000)
thousand := [k | some _ in numbers.range(1, 1000)]
million := [thousand | some _ in thousand]
shared := [million | some _ in thousand]
square(x) := x * x
power(x) := square(square(square(square(square(x)))))
`

// hogs would each take hundreds of megabytes, or hours.
var hogs = map[string]string{
	"replace":       `big := replace(m, "x", k)`,
	"replace_n":     `big := strings.replace_n({"x": k}, m)`,
	"regex.replace": `big := regex.replace(m, "x", k)`,
	"concat":        `big := concat(m, [k | some _ in n])`,
	"sprintf":       `big := sprintf(replace(k, "x", "%999999[1]d"), [1])`,
	"split":         `big := [split(m, "") | some _ in n]`,
	"copies":        `big := [upper(m) | some _ in n]`,
	"range":         `big := numbers.range(1, 100000000)`,
	"range_step":    `big := numbers.range_step(1, 1e30, 2)`,
	"array":         `big := [[a, b] | some a in n; some b in n]`,
	"set":           `big := {c | some a in wide; some b in n; c := a + b}`,
	"object":        `big := {a + b: a | some a in wide; some b in n}`,
	"rule":          `big contains a + b if { some a in wide; some b in n }`,
	"keyed rule":    `big[a] := [` + strings.Repeat("a, ", 2000) + `] if some a in n`,
	"inside every":  `big if every x in [1] { count(replace(m, "x", k)) > x }`,
	"negated":       `big if not replace(m, "x", k)`,
	"else":          "big := 1 if k == \"\"\nelse := replace(m, \"x\", k)",
	"marshal":       `big := json.marshal(shared)`,
	"aliases": `big := yaml.unmarshal(sprintf("a: &a %s\nb: [%s]", [concat("", [k | some _ in numbers.range(1, 100)]),
		concat(",", ["*a" | some _ in n])]))`,
	"template":       `big := $"{shared}"`,
	"digits":         `big := power(power(power(power(power(99)))))`,
	"exponent":       `big := units.parse("1e999999")`,
	"tiny exponent":  `big := to_number("1e-999999999") + 1`,
	"paths of graph": `big := graph.reachable_paths({a: numbers.range(a + 1, 41) | some a in numbers.range(1, 40)}, [1])`,
}

const usesBig = "\n" + `deny["a"] contains {"path": ["a"], "message": "m"} if big != input.object`

func TestAPolicyThatBuildsTooMuchFails(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		for name, rule := range hogs {
			t.Run(name, func(t *testing.T) {
				_, err := findings(t.Context(), t, material+rule+usesBig)
				NewWithT(t).Expect(err).To(And(MatchError(ErrMemoryBudget), MatchError(HavePrefix("p.rego:"))))
			})
		}
	})
}

func TestADecisionIsChargedBeforeItIsDecoded(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		_, err := findings(t.Context(), t, material+`deny["a"] contains {"path": shared, "message": "m"}`)
		NewWithT(t).Expect(err).To(MatchError(ErrMemoryBudget))
	})
}

func TestTheBudgetHoldsInAPolicysTests(t *testing.T) {
	module := "package p\n" + material + hogs["replace"] + "\ntest_big if count(big) > 0\ntest_small if count(k) == 1000"
	NewWithT(t).Expect(Test(t.Context(), Source{Modules: map[string]string{"p.rego": module}})).To(
		ConsistOf(And(HaveField("Module", "p.rego"), HaveField("Message", "a test fails: "+ErrMemoryBudget.Error()))))
}

func TestOrdinaryWorkIsWithinTheBudget(t *testing.T) {
	withEachEvaluator(t, func(t *testing.T) { //nolint:thelper // It is a subtest.
		for _, rule := range []string{
			`big := numbers.range(1, 100000)`,
			`big := [yaml.unmarshal("a: &a [1]\nb: *a"), yaml.is_valid(k), yaml.marshal(n)]`,
			`big := {sprintf("%s/%05d", [lower("A"), i]): split("a.b.c", ".") | some i in numbers.range(1, 20000)}`,
			`big := [regex.replace(m, "y+", k), regex.find_all_string_submatch_n("(x)(x)", m, 1), units.parse("1e10") * 3]`,
		} {
			NewWithT(t).Expect(findings(t.Context(), t, material+rule+usesBig)).To(HaveLen(1), rule)
		}
	})
}

// A built-in that is allowed later must not go uncharged.
func TestEveryBuiltinThatBuildsAValueHasACost(t *testing.T) {
	small := strings.Fields(`internal.test_case internal.print print abs ceil floor round plus div rem format_int
		bits.and bits.or bits.xor bits.negate count sum max min array.slice object.get type_name indexof strings.count
		trim trim_left trim_prefix trim_right trim_space trim_suffix semver.compare crypto.md5 crypto.sha1 crypto.sha256
		time.parse_duration_ns time.parse_rfc3339_ns rego.metadata.chain rego.metadata.rule
		cast_null cast_object cast_string uuid.parse bits.rsh crypto.hmac.sha256
		time.add_date time.clock time.date time.diff time.parse_ns time.weekday`)
	for name := range strings.FieldsSeq(allowedBuiltins + templateBuiltins) {
		result := ast.BuiltinMap[name].Decl.Result()
		isPredicate := result != nil && strings.HasSuffix(fmt.Sprint(result), "boolean")
		if builtinCosts[name] == nil && !isPredicate && !slices.Contains(small, name) {
			t.Errorf("%s has no cost", name)
		}
	}
}

func TestAChargeHasRoomForTheArgumentsOfEveryBuiltin(t *testing.T) {
	for name := range builtinCosts {
		NewWithT(t).Expect(ast.BuiltinMap[name].Decl.Arity()).To(BeNumerically("<", chargeBuiltin.Decl.Arity()), name)
	}
}

func BenchmarkOverBudget(b *testing.B) {
	for name, rule := range hogs {
		policy, err := compile(material + rule + usesBig)
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				input, _ := policy.Input(Review{})
				NewWithT(b).Expect(policy.Findings(b.Context(), input)).Error().To(MatchError(ErrMemoryBudget))
			}
		})
	}
}

func TestPoliciesThatShareRegoKeepTheirOwnParameters(t *testing.T) {
	g := NewWithT(t)
	compiled, err := compile(`word := input.parameters.word
deny["a"] contains {"path": ["a"], "message": word}`)
	g.Expect(err).NotTo(HaveOccurred())
	for _, word := range []string{"one", "two"} {
		policy, err := Bind(compiled, map[string]any{"word": word})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(answer(t, policy, "name")).To(Equal(word))
	}
}
