package regoplan

import (
	"context"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Query is a compiled query. It is safe for concurrent use.
type Query struct {
	main      *function
	variables []ast.Var
	// rules is how many places its Cache needs.
	rules int
}

// Documents are what one evaluation reads. It changes neither.
type Documents struct {
	// Input is undefined if it is nil.
	Input *ast.Term
	// Data is the base document, an object. It is empty if it is nil.
	Data *ast.Term
}

// Eval returns the bindings of the query's variables for each of its solutions.
// When ctx ends, it returns an error for which topdown.IsCancel holds.
func (q *Query) Eval(ctx context.Context, documents Documents, cache *Cache) (topdown.QueryResultSet, error) {
	if documents.Data == nil {
		documents.Data = emptyObject
	}
	cache.prepare(documents.Data, q.rules)
	m := newMachine(ctx, documents, cache)
	locals := m.push(q.main.locals)
	locals[inputLocal], locals[dataLocal] = documents.Input, documents.Data
	q.main.run(m, locals)
	solutions, err := m.solutions, m.err
	// After a panic the machine is in no state to be used again, so this is not deferred.
	m.release()
	if err != nil {
		return nil, err
	}
	results := make(topdown.QueryResultSet, len(solutions))
	for i, solution := range solutions {
		results[i] = make(topdown.QueryResult, len(q.variables))
		for _, name := range q.variables {
			if value := solution.Get(ast.InternedTerm(string(name))); value != nil {
				results[i][name] = value
			}
		}
	}
	return results, nil
}

// ReadsInput is false if the query has the same solutions for every input.
func (q *Query) ReadsInput() bool { return q.main.reads.hasInput() }

// variablesOf returns the names of the variables that a query's author wrote.
func variablesOf(body ast.Body) []ast.Var {
	return body.Vars(ast.VarVisitorParams{SkipRefCallHead: true, SkipClosures: true}).Sorted()
}
