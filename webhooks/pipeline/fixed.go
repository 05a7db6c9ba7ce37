package pipeline

import (
	"context"
	"slices"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
)

// Fixed returns Rules that have the same findings for every object. They may be none, for a guard that only has a schema.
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
