package regoplan

import (
	"context"
	"errors"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

// withProbe compiles queries over rules that may call probe(value), which runs visit and returns its operand.
func withProbe(t *testing.T, rules string, visit func(*ast.Term) error, bodies ...string) (queries []*Query) {
	t.Helper()
	probe := &topdown.Builtin{
		Decl: &ast.Builtin{Name: "probe", Decl: types.NewFunction(types.Args(types.A), types.A)},
		Func: func(_ topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
			if err := visit(operands[0]); err != nil {
				return err
			}
			return yield(operands[0])
		},
	}
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.Builtins = append(capabilities.Builtins, probe.Decl)
	modules := compileModules(
		t,
		ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities},
		"package p\n"+rules,
	)
	compiler := NewCompiler(modules, Options{Builtins: map[string]*topdown.Builtin{"probe": probe}})
	for _, body := range bodies {
		query, err := compiler.Compile(ast.MustParseBody(body))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		queries = append(queries, query)
	}
	return queries
}

func valueOf(t *testing.T, query *Query, documents Documents, cache *Cache) string {
	t.Helper()
	solutions, err := query.Eval(t.Context(), documents, cache)
	if err != nil || len(solutions) != 1 {
		t.Errorf("got %v and %v, want one solution", solutions, err)
		return ""
	}
	return solutions[0]["x"].String()
}

func TestAnEvaluationEndsWithItsContext(t *testing.T) {
	for _, rules := range []string{
		`x if { n := numbers.range(1, 5000); probe(1); some a in n; some b in n; some c in n; a + b + c == 0 }`,
		`x := numbers.range(probe(1), 1000000000)`,
		`x := [p | walk(probe([1]), [p, _])]`,
		"x := f(probe(1))\nf(n) := g(n)\ng(n) := n",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		query := withProbe(t, rules, func(*ast.Term) error { cancel(); return nil }, "x = data.p.x")[0]
		NewWithT(t).Expect(query.Eval(ctx, Documents{}, &Cache{})).Error().To(Satisfy(topdown.IsCancel), rules)
	}
}

func TestOnlyAHaltEndsALenientEvaluation(t *testing.T) {
	g, failure := NewWithT(t), errors.New("failure")
	const rules = "default x := 0\nx := probe(1)"
	failing := withProbe(t, rules, func(*ast.Term) error { return failure }, "x = data.p.x")[0]
	g.Expect(valueOf(t, failing, Documents{}, &Cache{})).To(Equal("0"))
	halting := withProbe(t, rules, func(*ast.Term) error { return topdown.Halt{Err: failure} }, "x = data.p.x")[0]
	g.Expect(halting.Eval(t.Context(), Documents{}, &Cache{})).Error().To(BeIdenticalTo(failure))
}

func TestARuleIsComputedAgainOnlyIfWhatItReadsHasChanged(t *testing.T) {
	g := NewWithT(t)
	var computed []string
	queries := withProbe(
		t,
		"fixed := probe(0)\nbased := probe(data.n)\nleft := probe(input.left)\nright := probe(input.right)",
		func(value *ast.Term) error { computed = append(computed, value.String()); return nil },
		"x = data.p.left",
		"x = [data.p.fixed, data.p.based, data.p.left, data.p.right]",
	)
	documents, cache := Documents{
		Input: ast.MustParseTerm(`{"left": 2, "right": 3}`),
		Data:  ast.MustParseTerm(`{"n": 1}`),
	}, Cache{}
	g.Expect(valueOf(t, queries[0], documents, &cache)).To(Equal("2"))
	g.Expect(valueOf(t, queries[1], documents, &cache)).To(Equal("[0, 1, 2, 3]"))
	g.Expect(computed).To(Equal([]string{"2", "0", "1", "3"}))

	cache.ShareConstants()
	computed, cache, documents.Input = nil, cache.Without("right"), ast.MustParseTerm(`{"left": 2, "right": 4}`)
	g.Expect(valueOf(t, queries[1], documents, &cache)).To(Equal("[0, 1, 2, 4]"))
	g.Expect(valueOf(t, queries[1], documents, &Cache{})).To(Equal("[0, 1, 2, 4]"))
	g.Expect(computed).To(Equal([]string{"4", "2", "4"}))

	computed, documents.Data = nil, ast.MustParseTerm(`{"n": 5}`)
	g.Expect(valueOf(t, queries[1], documents, &cache)).To(Equal("[0, 5, 2, 4]"))
	g.Expect(computed).To(Equal([]string{"5", "2", "4"}))
}

func TestEvaluationsAtOnceShareOnlyConstants(t *testing.T) {
	query := withProbe(t, "all := {n | some n in numbers.range(1, 50)}\nx := count([n | some n in all; n <= input])",
		nil, "x = data.p.x")[0]
	var group sync.WaitGroup
	for i := range 50 {
		group.Go(func() {
			var cache Cache
			if input := ast.IntNumberTerm(i); valueOf(t, query, Documents{Input: input}, &cache) != input.String() {
				t.Errorf("the count up to %d is wrong", i)
			}
			cache.ShareConstants()
		})
	}
	group.Wait()
}
