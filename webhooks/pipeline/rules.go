package pipeline

import (
	"context"
	"slices"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
)

// Rules is what a guard evaluates. It must be safe for concurrent use.
type Rules interface {
	// Rule describes the rule that has an ID.
	Rule(id string) (rule finding.Rule, declared bool)
	Reads() Reads
	HasDefaults() bool
	Defaults(ctx context.Context, review engine.Review) ([]engine.FieldDefault, error)
	// Start begins to judge one object.
	Start(review engine.Review) (Evaluation, error)
}

// Reads is what the text of some Rules shows them to depend on.
type Reads struct {
	// Keys says that their objects may use Secrets and ConfigMaps.
	Keys bool
	// Requester has the IDs of the rules that read who makes the request.
	Requester []string
	// Field, if set, reports whether they name a field, and so may read it.
	Field func(name string) bool
}

// Evaluation is Rules at work on one object, for one goroutine.
type Evaluation interface {
	// Needs returns what the rules must know, given the facts so far. It may leave out what it has returned before.
	Needs(ctx context.Context) (contract.Needs, error)
	SetFacts(gathered *contract.Facts) error
	Findings(ctx context.Context) (finding.List, error)
}

// Rego returns the Rules of a policy that follows upfront's contract.
func Rego(policy *engine.Policy) Rules { return regoRules{policy} }

type regoRules struct{ *engine.Policy }

func (r regoRules) Reads() Reads { return Reads{Keys: r.ReadsKeys()} }

func (r regoRules) Start(review engine.Review) (Evaluation, error) {
	input, err := r.Input(review)
	return &regoEvaluation{r.Policy, input}, err
}

type regoEvaluation struct {
	policy *engine.Policy
	input  *engine.Input
}

func (e *regoEvaluation) Needs(ctx context.Context) (contract.Needs, error) {
	return e.policy.Needs(ctx, e.input)
}

func (e *regoEvaluation) SetFacts(gathered *contract.Facts) (err error) {
	e.input, err = e.input.WithFacts(gathered)
	return err
}

func (e *regoEvaluation) Findings(ctx context.Context) (finding.List, error) {
	return e.policy.Findings(ctx, e.input)
}

// Fixed returns Rules that have the same findings for every object. A guard that only has a schema has none.
func Fixed(findings ...finding.Finding) Rules { return fixedRules(findings) }

type fixedRules finding.List

func (fixedRules) Rule(string) (rule finding.Rule, declared bool) { return rule, false }
func (fixedRules) Reads() Reads                                   { return Reads{} }
func (fixedRules) HasDefaults() bool                              { return false }
func (fixedRules) SetFacts(*contract.Facts) error                 { return nil }

func (fixedRules) Defaults(context.Context, engine.Review) ([]engine.FieldDefault, error) {
	return nil, nil
}

func (r fixedRules) Start(engine.Review) (Evaluation, error)     { return r, nil }
func (fixedRules) Needs(context.Context) (contract.Needs, error) { return contract.Needs{}, nil }
func (r fixedRules) Findings(context.Context) (finding.List, error) {
	return slices.Clone(finding.List(r)), nil
}
