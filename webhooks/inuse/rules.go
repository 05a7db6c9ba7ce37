package inuse

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Rules returns those of policy, which is policies/upfront/inuse, with each request's impact as their parameters.
func (x *Index) Rules(policy *engine.Policy) pipeline.Rules {
	return rules{pipeline.Rego(policy), x, policy}
}

type rules struct {
	pipeline.Rules

	index  *Index
	policy *engine.Policy
}

func (r rules) Start(review engine.Review) (pipeline.Evaluation, error) {
	return &evaluation{rules: r, review: review}, nil
}

// evaluation has no Evaluation until it is first asked for its needs, which brings the context to judge consumers in.
type evaluation struct {
	pipeline.Evaluation

	rules  rules
	review engine.Review
}

func (e *evaluation) Needs(ctx context.Context) (contract.Needs, error) {
	if e.Evaluation == nil {
		if err := e.start(ctx); err != nil {
			return contract.Needs{}, err
		}
	}
	return e.Evaluation.Needs(ctx)
}

func (e *evaluation) start(ctx context.Context) (err error) {
	var found impact
	object := &unstructured.Unstructured{Object: e.review.Object}
	if e.review.Deletes {
		found, err = e.rules.index.impactOf(ctx, object, nil)
	} else if e.review.OldObject != nil {
		found, err = e.rules.index.impactOf(ctx, &unstructured.Unstructured{Object: e.review.OldObject}, object)
	}
	if err != nil {
		return err
	}
	bound, err := engine.Bind(e.rules.policy, map[string]any{
		"breakages": append([]breakage{}, found.Breakages...), "gaps": append([]gap{}, found.Gaps...),
		"unchecked": found.Unchecked,
	})
	if err == nil {
		e.Evaluation, err = pipeline.Rego(bound).Start(e.review)
	}
	return err
}
