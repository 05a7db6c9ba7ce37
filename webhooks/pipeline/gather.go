package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
)

// maxRounds bounds how often needs may depend on facts that other needs brought.
const maxRounds = 6

// gather asks the rules what they must know, and finds it out.
func gather(ctx context.Context, j *judgment) (err error) {
	input := engine.Review{
		Object: j.current.object.Object, DryRun: j.review.DryRun, User: j.review.User,
		Fresh: j.firstAdmission, Stored: j.review.Stored, Deletes: j.review.Deletes, Call: j.review.Call, Conversions: &j.review.conversions,
	}
	if j.guard.OfPods {
		input.User = podMaker(j.review.Object)
	} else if j.old != nil {
		input.OldObject = j.old.object.Object
	}
	if j.evaluation, err = j.guard.Rules.Start(input); err != nil {
		return err
	}
	j.gathered = facts.NewSet(j.facts, j.current.object, input.OldObject, j.review.User)
	j.gathered.Writers = j.review.Writers
	defer j.traceFacts()
	if err = j.answerNeeds(ctx); !errors.Is(err, contract.ErrTooManyFacts) || j.guard.Origin == Catalog {
		return err
	}
	j.evaluation, j.findings = nil, finding.List{{
		Rule: finding.RuleDocumentLimit, Severity: finding.Error, Path: fieldpath.New("spec"),
		Message: contract.ErrTooManyFacts.Error(), Hint: "split the object", Value: j.current.object.Object["spec"],
	}}
	return nil
}

// answerNeeds goes on until the needs bring nothing new, since a need may depend on a fact.
func (j *judgment) answerNeeds(ctx context.Context) error {
	kind := j.guard.Match.Kind.Kind
	for range maxRounds {
		start := time.Now()
		needs, err := j.evaluation.Needs(ctx)
		metrics.ObserveStep(kind, "needs", start)
		if err != nil {
			return fmt.Errorf("evaluating needs: %w", err)
		}
		start = time.Now()
		if grew, err := j.gathered.Gather(ctx, needs); err != nil || !grew {
			return err
		}
		metrics.ObserveStep(kind, "facts", start)
		if err := j.evaluation.SetFacts(&j.gathered.Facts); err != nil {
			return err
		}
	}
	return fmt.Errorf("needs still ask for more after %d rounds", maxRounds)
}
