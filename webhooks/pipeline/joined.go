package pipeline

import (
	"context"
	"errors"
	"maps"
	"strings"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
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
