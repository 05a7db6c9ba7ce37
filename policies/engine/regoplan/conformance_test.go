package regoplan

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/test/cases"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

const (
	agree = "agree"
	// confirm is the outcome of a plan's error that topdown does not share.
	confirm = "falls back after an error"
)

// pinnedOutcomes counts the cases for Rego v0 and v1, so that a change in what falls back is noticed.
var pinnedOutcomes = map[string][2]int{
	agree:   {1842, 2197},
	confirm: {7, 13},

	"a built-in that is not a pure function":     {84, 86},
	"`with` on a function":                       {40, 47},
	"`with` on a package or on a part of a rule": {1, 1},
	"rules whose heads overlap":                  {9, 11},
	"a head whose constant key is not a string":  {11, 11},
	"literals of different shapes":               {2, 2},
	"the negation of a search":                   {2, 2},
	"an output operand that has a value":         {25, 25},
	"a comprehension whose value is not used":    {3, 4},
	"the planner fails":                          {1, 1},
}

func TestOPAsConformanceCasesAgree(t *testing.T) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}",
		"github.com/open-policy-agent/opa").
		Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for i, suite := range []struct {
		folder  string
		version ast.RegoVersion
	}{{"v0", ast.RegoV0}, {"v1", ast.RegoV1}} {
		t.Run(suite.folder, func(t *testing.T) {
			t.Parallel()
			set, err := cases.Load(
				filepath.Join(strings.TrimSpace(string(module)), "v1", "test", "cases", "testdata", suite.folder),
			)
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			outcomes := map[string]int{}
			for _, c := range set.Cases {
				outcomes[parseCase(t, c, suite.version).outcome(t)]++
			}
			want := map[string]int{}
			for outcome, counts := range pinnedOutcomes {
				want[outcome] = counts[i]
			}
			NewWithT(t).Expect(outcomes).To(Equal(want))
		})
	}
}

// example is a query for both evaluators.
type example struct {
	name      string
	modules   *ast.Compiler
	query     ast.Body
	documents Documents
}

func parseCase(t *testing.T, c cases.TestCase, version ast.RegoVersion) example {
	t.Helper()
	capabilities := ast.CapabilitiesForThisVersion(
		ast.CapabilitiesRegoVersion(version),
		ast.CapabilitiesExperimentalKeywords(c.ExperimentalKeywords),
	)
	// OPA's own test adds this built-in.
	capabilities.Builtins = append(
		capabilities.Builtins,
		&ast.Builtin{Name: "test.sleep", Decl: types.NewFunction(types.Args(types.S), types.Nl)},
	)
	options := ast.ParserOptions{RegoVersion: version, Capabilities: capabilities}
	e := example{
		name:    c.Note,
		modules: compileModules(t, options, c.Modules...),
		query:   ast.MustParseBodyWithOpts(c.Query, options),
	}
	if c.Data != nil {
		e.documents.Data = ast.NewTerm(ast.MustInterfaceToValue(*c.Data))
	}
	if c.InputTerm != nil {
		e.documents.Input = ast.MustParseTerm(*c.InputTerm)
	} else if c.Input != nil {
		e.documents.Input = ast.NewTerm(ast.MustInterfaceToValue(*c.Input))
	}
	return e
}

func compileModules(t *testing.T, options ast.ParserOptions, texts ...string) *ast.Compiler {
	t.Helper()
	modules := map[string]*ast.Module{}
	for i, text := range texts {
		name := fmt.Sprintf("test-%d.rego", i)
		module, err := ast.ParseModuleWithOpts(name, text, options)
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), text)
		modules[name] = module
	}
	compiler := ast.NewCompiler().WithCapabilities(options.Capabilities).WithDefaultRegoVersion(options.RegoVersion)
	compiler.Compile(modules)
	NewWithT(t).Expect(compiler.Errors).To(BeEmpty(), "%s", texts)
	return compiler
}

// outcome runs the example with strict and with lenient errors, and fails the test if the evaluators differ.
// Topdown never runs what the plan refuses, so no case reaches the network.
func (e example) outcome(t *testing.T) string {
	t.Helper()
	outcome := agree
	for _, strict := range []bool{true, false} {
		query, err := NewCompiler(e.modules, Options{StrictBuiltinErrors: strict}).Compile(e.query)
		if err != nil {
			NewWithT(t).Expect(err).To(MatchError(ErrUnsupported), e.name)
			return strings.Split(err.Error(), ": ")[1]
		}
		want, wantErr := e.reference(t, strict)
		// The second evaluation has the constants of the first.
		for range 2 {
			var cache Cache
			got, err := query.Eval(t.Context(), e.documents, &cache)
			cache.ShareConstants()
			if _, isRego := errors.AsType[*topdown.Error](err); isRego && wantErr == nil {
				outcome = confirm
			} else if a, b := e.describe(got, err), e.describe(want, wantErr); a != b {
				t.Errorf("%s (strict: %v): the plan gives %.300s, and topdown %.300s", e.name, strict, a, b)
				break
			}
		}
		if wantErr == nil && outcome == agree && !strict {
			NewWithT(
				t,
			).Expect(e.describe(e.saved(t).Eval(t.Context(), e.documents, &Cache{}))).
				To(Equal(e.describe(want, nil)), e.name)
		}
	}
	return outcome
}

// saved returns the query after Save and Load. It is the second of two, and so shares the rules of the first.
func (e example) saved(t *testing.T) *Query {
	t.Helper()
	g := NewWithT(t)
	var file bytes.Buffer
	g.Expect(NewCompiler(e.modules, Options{}).Save(&file, e.query, e.query)).To(Succeed(), e.name)
	queries, err := Load(&file, Options{})
	g.Expect(queries, err).To(HaveLen(2), e.name)
	return queries[1]
}

func (e example) reference(t *testing.T, strict bool) (topdown.QueryResultSet, error) {
	t.Helper()
	g := NewWithT(t)
	compiler, store := e.modules.QueryCompiler(), inmem.New()
	body, err := compiler.Compile(e.query)
	g.Expect(err).NotTo(HaveOccurred(), e.name)
	if e.documents.Data != nil {
		store = inmem.NewFromASTObject(e.documents.Data.Value.(ast.Object))
	}
	transaction, err := store.NewTransaction(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	defer store.Abort(t.Context(), transaction)
	results, err := topdown.NewQuery(body).
		WithQueryCompiler(compiler).
		WithCompiler(e.modules).
		WithStore(store).
		WithTransaction(transaction).
		WithInput(e.documents.Input).
		WithStrictBuiltinErrors(strict).
		Run(t.Context())
	for _, result := range results {
		for generated, written := range compiler.RewrittenVars() {
			if value := result[generated]; value != nil {
				result[written] = value
			}
		}
	}
	return results, err
}

// describe spells values out, so that 1 and 1.0 differ. The order of a query's own solutions is not defined.
func (e example) describe(results topdown.QueryResultSet, err error) string {
	if failure, isRego := errors.AsType[*topdown.Error](err); isRego && failure.Code == topdown.ConflictErr {
		return fmt.Sprint(failure.Location, " ", failure.Code)
	} else if err != nil {
		return err.Error()
	}
	solutions := make([]string, len(results))
	for i, result := range results {
		for _, variable := range e.query.Vars(ast.VarVisitorParams{SkipClosures: true}).Sorted() {
			if value := result[variable]; value != nil && !variable.IsWildcard() {
				solutions[i] += fmt.Sprintf("%v=%v;", variable, value)
			}
		}
	}
	slices.Sort(solutions)
	return fmt.Sprintf("%q", solutions)
}
