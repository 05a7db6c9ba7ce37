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
func gather(ctx context.Context, j *Judgment) (err error) {
	r := j.Review
	input := engine.Review{
		Object: j.Object.Object, User: j.User, Fresh: j.firstAdmission(),
		DryRun: r.DryRun, Stored: r.Audited, Deletes: r.Deletes, Call: r.Call, Conversions: &r.conversions,
	}
	if j.OldObject != nil && !j.AsCreate {
		input.OldObject = j.OldObject.Object
	}
	j.evaluation, err = j.Guard.Rules.Start(input)
	if err != nil {
		return err
	}
	j.gathered = facts.NewSet(j.Facts, j.Object, input.OldObject, r.User)
	j.gathered.Writers = r.Writers
	j.gathered.FailOpen = j.Guard.Mode.FailOpen
	defer j.traceFacts()
	err = j.answerNeeds(ctx)
	if !errors.Is(err, contract.ErrTooManyFacts) || j.Guard.Mode.Webhook.ServesCatalog() {
		// A workload may be large and sound, so the catalog refuses none for its size.
		return err
	}
	j.evaluation = nil
	j.Findings = finding.List{{
		Rule: finding.RuleDocumentLimit, Severity: finding.Error, Path: fieldpath.New("spec"),
		Message: contract.ErrTooManyFacts.Error(), Hint: "split the object", Value: j.Object.Object["spec"],
	}}
	return nil
}

// answerNeeds goes on until the needs bring nothing new, since a need may depend on a fact.
func (j *Judgment) answerNeeds(ctx context.Context) error {
	kind := j.Guard.Match.Kind.Kind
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
