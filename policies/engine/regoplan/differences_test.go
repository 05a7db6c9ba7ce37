package regoplan

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
)

const sampleInput = `{
	"numbers": [3, 1, 2], "mixed": ["1", "many"], "name": "a", "other": "none", "keyed": {"b": 1, "a": 2, "c": 1},
	"rows": [{"k": "a", "v": "1"}, {"k": "b", "v": "2"}, {"k": "a", "v": "3"}, {"k": "c", "v": "many"}]
}`

func exampleOf(t *testing.T, rules string) example {
	t.Helper()
	return example{
		name:  rules,
		query: ast.MustParseBody("x = data.p.x"),
		modules: compileModules(
			t,
			ast.ParserOptions{RegoVersion: ast.RegoV1},
			"package p\n"+rules,
			"package q\na := 1\nb := 2 if input.absent",
		),
		documents: Documents{
			Input: ast.MustParseTerm(sampleInput),
			Data:  ast.MustParseTerm(`{"base": {"a": [1, 2]}, "q": {"none": 3}}`),
		},
	}
}

// These are places where a plan, run as it is written, would part from topdown.
func TestWhereThePlannerDiffersThePlanAgreesOrFallsBack(t *testing.T) {
	for outcome, modules := range map[string][]string{
		agree: {
			`x := [[k, v] | some k, v in input.keyed]`,
			`x := [m | some m in {n | some n in input.numbers}]`,
			`x := [1 == 1.0, 1e2 == 100, {1} == {1.0}, 9007199254740993 > 9007199254740992, 1.50, input.numbers[0] != 3.0]`,
			`x if { some m in input.mixed; to_number(m) == 1 }`,
			`x := "one" if { some m in input.mixed; to_number(m) == 1 }`,
			`x if { walk(input.mixed, [[_], m]); to_number(m) == 1 }`,
			`x := f(input.mixed)
			 f(list) if { some m in list; g(to_number(m)) > 0 }
			 g(n) := n`,
			`x := [replace("aaa", "aa", "b"), replace("é", "", "-"), replace("1Mi", "Mi", ""), replace("a", "a", "bb")]`,
			`x := [object.filter(input.keyed, ["c", "z", "c"]), object.filter(input.keyed, {"z"}),
				object.filter(input.keyed, {"a": "b"})]`,
			`x := [object.filter({1: "a", "1": "b"}, [1.0]), object.filter(input, {"rows", "name"})]`,
			`x := object.filter(input.keyed, input.name)`,
			`x := [[b, a, c] | [a, b, c] := input.numbers]`,
			`x := [[a, b] | some row in input.rows; {"k": a, "v": b} := row]`,
			`x := [a, b] if { a := input; b := [a.name, input.name] with input.name as "b" }`,
			`x := [n | some m in input.numbers; n := m; every o in input.numbers { p := o; p >= n }]`,
			`x := replace(input.name, input.numbers[0], "")`,
			`x := [concat("/", []), concat("", ["a"]), concat("/", {"b", "a"}), concat("/", split("123456789", ""))]`,
			`x := concat("/", [input.name, input.numbers[0]])`,
			`x := concat(input.numbers[0], ["a", "b"])`,
			`x if not all
			 all if every m in input.mixed { to_number(m) == 2 }`,
			`x := n if some n in input.numbers`,
			`x := {"k": n | some n in input.numbers}`,
			`x := {
				"k": n |
				some n in input.numbers
			}`,
			`x := f(1)
			 f(_) := 1
			 f(_) := 2`,
			`x := [f(1), f(2), f(3)]
			 default f(_) := "default"
			 f(n) := "one" if n == 1
			 else := "two" if n == 2`,
			`x[row.k] contains row.v if some row in input.rows`,
			`x := y == {"a": {"1": 1, "3": 1}, "b": {"2": 1}, "c": {"many": 1}}
			 y[row.k][row.v] := 1 if some row in input.rows`,
			`x := [[k, vs] | some k in ["a", "z"]; vs := [row.v | row := input.rows[_]; row.k == k]]`,
			`x := [[k, vs] | some k in ["a", "z"]; vs := {i: row.v | row := input.rows[i]; row.k == k}]`,
			`x := [vs | some k in ["a", "b"]; vs := {n | row := input.rows[_]; row.k == k; n := to_number(row.v)}]`,
			`x := [a, b] if { a := f("a"); b := f("a") with input.rows as [] }
			 f(k) := [row.v | row := input.rows[_]; row.k == k]`,
			`x := [a, b, c] if { a := y; b := y with input.name as "b"; c := y }
			 y := input.name`,
			`x := [a, b] if { a := y; b := y with data.base.a as 0 }
			 y := data.base.a`,
			`x := [v | some name in ["a", "b", "none", "z", 1]; v := data.q[name]]`,
			`x := [p | walk(input.rows, [p, "a"])]`,
		},
		confirm: {
			`x if { to_number(input.mixed[1]); input.name == "b" }
			 x if input.name == "a"`,
			`x := y.a
			 y[k] := to_number(v) if { k := "b"; v := "many" }
			 y[k] := 1 if k := "a"
			 y["c"] := 1`,
			`x := {input.name: 1, "a": 2}`,
		},
		"a relation without an output":  {`x if walk(input)`},
		"expressions that are too long": {"x := [" + strings.Repeat(`"abcdefgh", `, 5000) + "]"},
		"the negation of a search":      {`x if { name := input.other; not data.q[name] }`},
		"a variable that outlives its scope": {
			`x if { every n in [3] { input.numbers[i] == n }; every n in [1] { input.numbers[i] == n } }`,
		},
		"`with` on too many rules": {strings.Repeat("x if data.q.a with data.q.a as 2\n", maxReplacedRules+1)},
		"references that range over too many rules": {
			`x := [1 | data.q[a]; data.q[b]; data.q[c]; data.q[d]; data.q[e]; data.q[f]; data.q[g]]`,
		},
	} {
		expectOutcome(t, outcome, modules...)
	}
}

// expectOutcome also fails the test if the evaluators differ.
func expectOutcome(t *testing.T, outcome string, modules ...string) {
	t.Helper()
	for _, rules := range modules {
		if got := exampleOf(t, rules).outcome(t); got != outcome {
			t.Errorf("%.300s: got %q, want %q", rules, got, outcome)
		}
	}
}

func TestANegatedBodyIsJudgedAnewInEachTurn(t *testing.T) {
	e := exampleOf(
		t,
		"import future.keywords.not\nx := [n | some n in input.numbers; not { some m in input.numbers; m < n }]",
	)
	NewWithT(t).Expect(e.outcome(t)).To(Equal(agree))
}

func TestANegatedBodyFindsRulesThatHaveNoBaseDocument(t *testing.T) {
	expectOutcome(t, agree, `import future.keywords.not
		x := [1 | not { y[_] }]
		y.a := 1`)
}

func TestAHeadWithAConstantKeyThatIsNoStringFallsBack(t *testing.T) {
	expectOutcome(t, "a head whose constant key is not a string",
		"x := count(y[443])\ny[443] contains n if { some n in input.numbers; n == 443 }",
		"x := y[true]\ny[true][n] := 1 if { some n in input.numbers; n == 443 }",
		"x := y\ny.a[null] contains n if { some n in input.numbers; n == 443 }",
		"x := y\ndefault y[1] := 0\ny[1] := 1 if input.absent",
		"x := y\ny[{1}] := 1 if input.absent\nelse := 2",
	)
	expectOutcome(t, agree,
		"x := count(y.https)\ny.https contains n if { some n in input.numbers; n == 443 }",
		"x := y\ny[row.k][443] contains row.v if some row in input.rows",
	)
}

func TestALoopVisitsALiteralWithVariablesAsItIsWritten(t *testing.T) {
	expectOutcome(t, agree,
		`x := [m | some m in {input.keyed.b, input.keyed.c}]`,
		`x := [m | s := {input.keyed.a, input.keyed.b, 3}; t := s; m := t[_]]`,
		`x := [m | a := 2; b := 1; some m in {a, b}]`,
		`x := [[k, v] | some k, v in {input.other: 1, input.name: 2}]`,
		`x := [count(s), s, sort(s)] if s := {input.keyed.a, input.keyed.b, input.keyed.c}`,
		"x := f({input.keyed.a, input.keyed.b})\nf(s) := count(s)",
		"x := f({input.keyed.b, input.numbers[0]})\nf(s) := [m | some m in s]",
	)
}

func TestALoopOverAnUnsortedLiteralFromElsewhereFallsBack(t *testing.T) {
	expectOutcome(t, confirm,
		"x := f({input.keyed.b, input.keyed.c})\nf(s) := [m | some m in s]",
		"x := [f({1}), f({input.keyed.b, input.keyed.c})]\ndefault f(_) := 0\nf(s) := 2 if count([m | some m in s]) == 2",
		"x := [m | some m in y]\ny := {input.keyed.a, input.keyed.b}",
		"x := [k | some k, _ in f(1)]\nf(n) := {input.name: n, input.rows[0].v: n}",
		`x := [m | some s in [{input.keyed.a, input.keyed.b}]; some m in s]`,
	)
}

func TestALoopOverRulesAndTheBaseDocumentFallsBack(t *testing.T) {
	expectOutcome(t, confirm, `x := [k | data.q[k]]`)
	expectOutcome(t, agree, "x := [k | y[k]]\ny.b := 1\ny.a := 2")
}

func TestANumberThatMayStandForAnEqualOneFallsBack(t *testing.T) {
	const spell = "\nspell(n) := json.marshal(n)"
	long := strings.Repeat("0, ", smallValue)
	expectOutcome(t, confirm,
		"x := [spell(1), spell(1.0)]"+spell,
		`x := [spell(to_number("1.0")), spell(1)]`+spell,
		`x := [spell({"a": [1e0]}), spell({"a": [1]})]`+spell,
		"x := [spell(["+long+"1.0]), spell(["+long+"1])]"+spell,
		"x := y[1.0]\ny[n] := json.marshal(n) if some n in input.numbers",
		"x := y[1]\ny[n] := json.marshal(n) if some n in [1.0]",
		"x := [v | v := y[[_, 1.0]]]\ny[[0, n]] := json.marshal(n) if some n in input.numbers",
		`x := {"k": n | some n in [1, 1.0]}`,
		"x := 1 if input.name\nx := 1.0",
	)
	expectOutcome(t, agree,
		`x := [n | some n in input.numbers; n * 1.0 > 1e0]`,
		`x := [n | some n in input.numbers; n == 1.0]`,
		"x := [spell(1.5), spell(-10), spell(0.01), json.marshal(1.0), y]\ny := 1.0"+spell,
		`x := [vs | some k in ["a"]; vs := {1: n | row := input.rows[_]; row.k == k; some n in [1, 1.0]}]`,
	)
}

func TestEachNumberHasOnePlainSpelling(t *testing.T) {
	g := NewWithT(t)
	g.Expect([]string{"0", "10", "-1", "0.5", "-0.05", "10.01"}).To(HaveEach(Satisfy(isPlainNumber)))
	g.Expect([]string{"-0", "1.0", "0.50", "1e3", "1E3", "01", "+1", "1.", ".5", ""}).
		To(HaveEach(Not(Satisfy(isPlainNumber))))
}

func TestALookupThatChangesWhatARuleComputesFallsBack(t *testing.T) {
	const choose = "\nchoose(_) := 1 if input.name\nelse := 2"
	expectOutcome(t, "a lookup whose key changes what the rule computes",
		"x if y[{1}]\ny contains {n} if some n in input.numbers",
		"x if { k := {\"a\": 1}; y[k] }\ny contains {name: 1} if name := input.name",
		"x if y[2]\ny contains choose(0)"+choose,
		"x if z[2]\nz contains n if y[n]\ny contains wrap(0)\nwrap(n) := choose(n)"+choose,
		"x if y[{1}]\ny contains s if { s := {input.keyed.b, input.keyed.c}; count([m | some m in s]) == 2 }",
	)
	expectOutcome(t, agree,
		"x := [m | some m in y]\ny contains {n} if some n in input.numbers",
		"x := y.a\ny[input.name] contains choose(0)"+choose,
	)
}

func TestAnOutputOperandThatHasAValueFallsBack(t *testing.T) {
	expectOutcome(t, "an output operand that has a value",
		"x if { two := 2; f(1, two) }\nf(_) := 1 if input.name\nelse := 2",
		"x if f(1, input.keyed.a)\nf(_) := 1 if input.name\nelse := 2",
		"x if f(1, {1})\nf(n) := {m} if m := n + 0",
	)
	expectOutcome(t, agree, "x := n if f(1, n)\nf(_) := 1 if input.name\nelse := 2")
}

func TestAComprehensionWhoseValueIsNotUsedFallsBack(t *testing.T) {
	expectOutcome(t, "a comprehension whose value is not used", `x if { [to_number(m) | some m in input.mixed] }`)
}

// Topdown leaves such an object's hash out of date, and a set then holds it beside its equal.
func TestAnObjectOfGrownBranchesHasTopdownsHash(t *testing.T) {
	expectOutcome(t, agree,
		`x := count({y, {"a": {1, 2}}})
		 y[k] contains n if { some k in ["a"]; some n in [1, 2] }`,
		`x := [count({y, {"a": {"b": {1: 1}}}}), count({y.a, {"b": {1: 1}}}), count({y.a.b, {1: 1}})]
		 y[k].b[n] := n if { some k in ["a"]; some n in [1] }`,
	)
}

func TestAValueThatSharesItsPartsIsNotReadPathByPath(t *testing.T) {
	// Reading each of its 2^60 paths would never end.
	value := ast.MustParseTerm("[1.0]")
	for range 60 {
		value = ast.ArrayTerm(value, value)
	}
	NewWithT(t).Expect(newQuirkReader().readAll(value)).To(Equal(respelt))
}

func TestAPatternWhoseKeysMayBeEqualFallsBack(t *testing.T) {
	expectOutcome(t, repeatedPatternKey,
		`x := [k | some k in ["k", "v"]; input.rows[0] == {k: "a", "k": "1"}]`,
		`x if { k := "k"; input.rows[0] == {k: "a", "k": "1"} }`,
		`x if { k := input.name; {k: 1, "a": 2} = {k: 1, "a": 3} }`,
	)
	expectOutcome(t, agree,
		`x := [k | some k in ["a", "b"]; object.filter(input.keyed, ["a"]) == {k: 2}]`,
		`x := {input.name: 1, input.other: 2}`,
	)
}
