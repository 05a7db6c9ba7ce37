package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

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
	// Needs returns what the rules must know, given the facts so far.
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

// secondPrefix keeps the needs of two Rules apart.
const secondPrefix = "second\x00"

// Join returns Rules that evaluate two side by side, neither of which sees the other's facts.
// Only first may have defaults. Either may be nil.
func Join(first, second Rules) Rules {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return joinedRules{first, second}
}

type joinedRules struct {
	Rules

	second Rules
}

func (r joinedRules) Rule(id string) (finding.Rule, bool) {
	if rule, declared := r.Rules.Rule(id); declared {
		return rule, true
	}
	return r.second.Rule(id)
}

func (r joinedRules) Reads() Reads {
	reads := r.Rules.Reads()
	reads.Keys = reads.Keys || r.second.Reads().Keys
	return reads
}

func (r joinedRules) Start(review engine.Review) (Evaluation, error) {
	first, firstErr := r.Rules.Start(review)
	second, secondErr := r.second.Start(review)
	return joinedEvaluation{first, second}, errors.Join(firstErr, secondErr)
}

type joinedEvaluation struct{ first, second Evaluation }

func (e joinedEvaluation) Needs(ctx context.Context) (contract.Needs, error) {
	first, firstErr := e.first.Needs(ctx)
	second, secondErr := e.second.Needs(ctx)
	return contract.Needs{
		Documents:  joinNeeds(first.Documents, second.Documents),
		Secrets:    joinNeeds(first.Secrets, second.Secrets),
		ConfigMaps: joinNeeds(first.ConfigMaps, second.ConfigMaps),
		Objects:    joinNeeds(first.Objects, second.Objects),
		Kinds:      joinNeeds(first.Kinds, second.Kinds),
		Access:     joinNeeds(first.Access, second.Access),
	}, errors.Join(firstErr, secondErr)
}

func joinNeeds[N any](first, second map[string]N) map[string]N {
	all := make(map[string]N, len(first)+len(second))
	maps.Copy(all, first)
	for name, need := range second {
		all[secondPrefix+name] = need
	}
	return all
}

func (e joinedEvaluation) SetFacts(all *contract.Facts) error {
	var first, second contract.Facts
	first.Documents, second.Documents = splitFacts(all.Documents)
	first.Secrets, second.Secrets = splitFacts(all.Secrets)
	first.ConfigMaps, second.ConfigMaps = splitFacts(all.ConfigMaps)
	first.Objects, second.Objects = splitFacts(all.Objects)
	first.Kinds, second.Kinds = splitFacts(all.Kinds)
	first.Access, second.Access = splitFacts(all.Access)
	return errors.Join(e.first.SetFacts(&first), e.second.SetFacts(&second))
}

func splitFacts[F any](all map[string]F) (first, second map[string]F) {
	first, second = map[string]F{}, map[string]F{}
	for name, fact := range all {
		if rest, isSeconds := strings.CutPrefix(name, secondPrefix); isSeconds {
			second[rest] = fact
		} else {
			first[name] = fact
		}
	}
	return first, second
}

func (e joinedEvaluation) Findings(ctx context.Context) (finding.List, error) {
	first, firstErr := e.first.Findings(ctx)
	second, secondErr := e.second.Findings(ctx)
	return append(first, second...), errors.Join(firstErr, secondErr)
}
