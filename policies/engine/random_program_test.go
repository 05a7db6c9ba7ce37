package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"upfront.dev/upfront/policies/engine"
)

// The random_ files make Rego programs and inputs from a seed. The programs are mostly well typed, so that OPA
// compiles them, and draw on few values, so that joins find something. Their names are kept out of package engine.

func TestRandomProgramsGetOneAnswerFromBothEvaluators(t *testing.T) {
	engine.CompareOnRandomPrograms(t, newProgram)
}

const (
	libraryFile, policyFile = "lib.rego", "p.rego"
	queryCount, inputCount  = 3, 3
)

// generator is the state of one program.
type generator struct {
	random *rand.Rand
	// documents are the parts of input and data and the rules so far, and variables are those in scope.
	documents, variables []source
	rules                []source
	functions            []function
	// names counts the variables.
	names int
	// respells is the chance in a hundred that a number is written as 1.0 rather than 1.
	respells int
	// nestsBodies says that the modules import the keywords that allow `not { ... }`, `and` and `or`.
	nestsBodies bool
	// isDaring allows what a plan often refuses, which would leave the rest of too many programs untried.
	isDaring bool
}

// newProgram returns the same program for the same seed.
func newProgram(seed uint64) engine.RandomProgram {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), documents: documents()}
	g.nestsBodies, g.isDaring = g.chance(20), g.chance(35)
	if g.chance(30) {
		g.respells = 25
	}
	imports := ""
	if g.nestsBodies {
		imports = "import future.keywords.and\nimport future.keywords.not\nimport future.keywords.or\n"
	}
	library := g.module("lib", g.random.IntN(3))
	if g.chance(30) {
		g.documents = append(g.documents, source{"data.lib", objectOf(text, anything)})
	}
	policy := g.module("p", g.random.IntN(3))
	p := engine.RandomProgram{Data: g.data()}
	for i := range queryCount {
		name := fmt.Sprint("q", i)
		policy += g.decision(name)
		p.Queries = append(p.Queries, "x = data.p."+name)
	}
	p.Modules = map[string]string{
		libraryFile: "package lib\n" + imports + library,
		policyFile:  "package p\n" + imports + policy,
	}
	for range inputCount {
		p.Inputs = append(p.Inputs, g.input())
	}
	return p
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// several joins from least to most results of part.
func (g *generator) several(least, most int, separator string, part func() string) string {
	parts := make([]string, least+g.random.IntN(most-least+1))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

// scoped forgets the variables that write declares.
func (g *generator) scoped(write func() string) string {
	outer := len(g.variables)
	defer func() { g.variables = g.variables[:outer] }()
	return write()
}

// declare brings a new variable into scope.
func (g *generator) declare(of *shape) string {
	g.names++
	name := fmt.Sprint("v", g.names)
	g.variables = append(g.variables, source{name, of})
	return name
}
