package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"upfront.dev/upfront/internal/parallel"
)

// `make fuzz-rego` sets these. Each program has a seed of its own, counted from the first.
const (
	countVariable, seedVariable = "UPFRONT_REGO_COUNT", "UPFRONT_REGO_SEED"
	defaultCount                = 500
)

// What is counted of the programs, of their queries, and of the evaluations of the queries that have a plan.
const (
	compiled    = "programs that compile"
	ranAsPlans  = "programs with an answer from a plan"
	differing   = "programs with a difference"
	planned     = "queries with a plan"
	refused     = "queries left to OPA"
	answered    = "evaluations that a plan answers"
	notEmpty    = "evaluations that a plan answers with more than an empty set"
	fellBack    = "evaluations that fall back, and OPA answers"
	failedInOPA = "evaluations that fall back, and OPA fails too"
)

type tally map[string]int

// outcomes are the counts that are logged, in their order.
var outcomes = []string{compiled, ranAsPlans, planned, refused, answered, notEmpty, fellBack, failedInOPA}

// RandomProgram is Rego v1 with the documents to run it on.
type RandomProgram struct {
	// Modules maps file names to Rego.
	Modules map[string]string
	// Queries each bind the variable x.
	Queries []string
	// Data is the base document, as JSON.
	Data string
	// Inputs are JSON objects. Each has the fields "object" and "facts".
	Inputs []string
}

func (p RandomProgram) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Modules)) {
		text.WriteString(p.Modules[name] + "\n")
	}
	return text.String() + "# data: " + p.Data
}

// CompareOnRandomPrograms fails unless both evaluators give one answer for each program that generate makes.
func CompareOnRandomPrograms(t *testing.T, generate func(seed uint64) RandomProgram) {
	t.Helper()
	using(t, EvaluatorPlan)
	g := NewWithT(t)
	count, countErr := strconv.Atoi(cmp.Or(os.Getenv(countVariable), strconv.Itoa(defaultCount)))
	first, seedErr := strconv.ParseUint(cmp.Or(os.Getenv(seedVariable), "1"), 10, 64)
	g.Expect(errors.Join(countErr, seedErr)).To(Succeed())

	var mutex sync.Mutex
	total := tally{}
	parallel.Each(count, func(i int) {
		seed, counts := first+uint64(i), tally{}
		program := generate(seed)
		compare := func() (any, error) { return nil, compareEvaluators(t, program, seed%2 == 0, counts) }
		_, err := parallel.Recovered(compare)
		if err != nil {
			counts[differing]++
			t.Errorf("`make fuzz-rego SEED=%d COUNT=1` repeats this: %v\n%v", seed, err, program)
		}
		mutex.Lock()
		defer mutex.Unlock()
		for name, n := range counts {
			total[name] += n
		}
	})
	t.Logf("%7d programs from seed %d, of which %d differ", count, first, total[differing])
	for _, name := range outcomes {
		t.Logf("%7d %s", total[name], name)
	}
	if count >= defaultCount {
		// OPA compared with itself would pass too. A few programs are too small a sample for these shares.
		g.Expect(total[compiled]).To(BeNumerically(">", count*70/100), compiled)
		g.Expect(total[ranAsPlans]).To(BeNumerically(">", count*50/100), ranAsPlans)
		g.Expect(total[answered]).To(BeNumerically(">", 3*(total[fellBack]+total[failedInOPA])), answered)
		g.Expect(total[notEmpty]).To(BeNumerically(">", total[answered]/3), notEmpty)
	}
}

// compareEvaluators runs a program as a Policy is run, or with lenient as a ConstraintTemplate is.
func compareEvaluators(t *testing.T, program RandomProgram, lenient bool, counts tally) error {
	t.Helper()
	recompile := Source{}.dialect().recompiler(program.Modules)
	compiler, err := recompile()
	if _, isRegoFault := errors.AsType[ast.Errors](err); isRegoFault {
		return nil
	} else if err != nil {
		return err
	}
	counts[compiled]++
	queries := &evaluators{compiler: compiler, lenient: lenient, recompile: recompile}
	pairs, err := pairEvaluators(queries, program.Queries)
	if err != nil {
		return err
	}
	counts[planned], counts[refused] = len(pairs), len(program.Queries)-len(pairs)
	data := ast.MustParseTerm(program.Data)
	// The inputs share the constants, and the queries of one input share its cache.
	for i, text := range program.Inputs {
		input := &Input{term: ast.MustParseTerm(text), data: data}
		for j, pair := range pairs {
			if j == len(pairs)-1 {
				input = withFactsOf(input, ast.MustParseTerm(program.Inputs[(i+1)%len(program.Inputs)]))
			}
			if err := pair.compare(t, input, counts); err != nil {
				return fmt.Errorf("%s (lenient: %v): %w\n# input: %v", pair.query, lenient, err, input.term)
			}
		}
	}
	counts[ranAsPlans] = min(counts[answered], 1)
	return nil
}

// withFactsOf does what WithFacts does, with the facts of another input.
func withFactsOf(input *Input, other *ast.Term) *Input {
	object, facts := input.term.Get(ast.InternedTerm("object")), other.Get(ast.InternedTerm(factsField))
	term := ast.ObjectTerm(item("object", object), item(factsField, facts))
	return &Input{term: term, data: input.data, cache: input.cache.Without(factsField)}
}

// evaluatorPair is one query for both evaluators.
type evaluatorPair struct {
	query     string
	plan      *planQuery
	reference evaluator
}

// pairEvaluators leaves out the queries that get no plan.
func pairEvaluators(queries *evaluators, texts []string) (pairs []evaluatorPair, _ error) {
	for _, text := range texts {
		chosen, err := queries.forQuery(ast.MustParseBody(text))
		if err != nil {
			return nil, err
		}
		plan, isPlan := chosen.(*planQuery)
		if !isPlan {
			continue
		}
		reference, err := newTopdownQuery(queries.compiler, ast.MustParseBody(text), queries.lenient)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, evaluatorPair{text, plan, reference})
	}
	return pairs, nil
}

func (p evaluatorPair) compare(t *testing.T, input *Input, counts tally) error {
	t.Helper()
	askedOPA := false
	watched := planQuery{query: p.plan.query, reference: func() (evaluator, error) {
		askedOPA = true
		return p.reference, nil
	}}
	got, gotErr := watched.evaluate(t.Context(), input, &budget{large: make(chan struct{}, 1)})
	if askedOPA {
		outcome := fellBack
		if gotErr != nil {
			outcome = failedInOPA
		}
		counts[outcome]++
		return nil
	}
	counts[answered]++
	if gotErr == nil && !got["x"].Equal(ast.InternedEmptySet) {
		counts[notEmpty]++
	}
	want := spelled(p.reference.evaluate(t.Context(), input, &budget{large: make(chan struct{}, 1)}))
	if spelled(got, gotErr) != want {
		return fmt.Errorf("the evaluators differ\n# plan: %s\n# OPA:  %s", spelled(got, gotErr), want)
	}
	return nil
}

// spelled writes an answer out, so that 1 and 1.0 differ, as they do in a message.
func spelled(result topdown.QueryResult, err error) string {
	if err != nil {
		return err.Error()
	}
	return result["x"].String()
}
