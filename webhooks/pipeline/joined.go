package pipeline

import (
	"context"
	"errors"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
)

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
	return facts.Join(first, secondPrefix, second), errors.Join(firstErr, secondErr)
}

func (e joinedEvaluation) SetFacts(gathered *contract.Facts) error {
	first, second := facts.Split(gathered, secondPrefix)
	return errors.Join(e.first.SetFacts(first), e.second.SetFacts(second))
}

func (e joinedEvaluation) Findings(ctx context.Context) (finding.List, error) {
	first, firstErr := e.first.Findings(ctx)
	second, secondErr := e.second.Findings(ctx)
	return append(first, second...), errors.Join(firstErr, secondErr)
}
