// Package pipeline judges objects. It knows no kind by name, and nothing of HTTP. The webhooks,
// the command line and the audit all call Judge. docs/internals/architecture.md follows a request through it.
package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// Pipeline judges objects.
type Pipeline struct {
	Facts facts.Source
	// Rehearsal is an uncached client for dry-runs. Without it nothing is rehearsed.
	Rehearsal rehearsal.Client
}

// Judge returns every finding for the request, in order. It changes neither object.
// An error means that there is no whole verdict, and must never admit.
// An audit gets what was found beside it, and the silenced findings too.
func (p *Pipeline) Judge(ctx context.Context, request Request) (finding.List, error) {
	review, err := prepare(ctx, request, facts.Memoize(p.Facts))
	if err != nil {
		return nil, err
	}
	review.Client = p.Rehearsal
	if err := review.forEachGuard(ctx, gather, evaluate, waive); err != nil {
		return nil, err
	}
	if err := review.rehearse(ctx); err != nil {
		return nil, err
	}
	if request.Audited {
		return review.findings.Sorted(), review.findings.Err()
	}
	return review.findings.Heard().Sorted(), nil
}

// Gather only asks for the request's facts. So its source learns what the verdict would depend on.
func (p *Pipeline) Gather(ctx context.Context, request Request) error {
	review, err := prepare(ctx, request, facts.Memoize(p.Facts))
	if err != nil {
		return err
	}
	err = review.forEachGuard(ctx, gather, func(_ context.Context, j *Judgment) error {
		return j.gathered.Findings().Err()
	})
	return cmp.Or(err, review.findings.Err())
}

// Review is a prepared request, and all that has been found in it.
type Review struct {
	Request

	// Client is an uncached one for dry-runs, or nil.
	Client rehearsal.Client

	facts       *facts.Memo
	conversions engine.Conversions
	// shared holds the results of Once.
	shared sync.Map
	// faults are those against the schema. The mistyped values have been removed from Object.
	faults   []crdschema.Fault
	findings finding.List
	// judgments are those of the guards that had anything to judge.
	judgments []*Judgment
}

// Once returns what compute has first returned for key, to any guard of the review.
func Once[T any](r *Review, key string, compute func() (T, error)) (T, error) {
	once, _ := r.shared.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

// forEachGuard takes the guards through steps side by side, and collects their findings.
func (r *Review) forEachGuard(ctx context.Context, steps ...Step) (err error) {
	judge := func(ctx context.Context, guard *Guard) (*Judgment, error) { return r.judge(ctx, guard, steps) }
	judgments := make([]*Judgment, 1)
	if len(r.Guards) == 1 {
		judgments[0], err = judge(ctx, r.Guards[0])
	} else {
		judgments, err = parallel.Map(ctx, r.Guards, judge)
	}
	if err != nil {
		return err
	}
	for _, j := range judgments {
		r.findings = append(r.findings, j.Findings...)
	}
	r.judgments = slices.DeleteFunc(judgments, func(j *Judgment) bool { return j.Object == nil })
	return nil
}

// judge runs steps under a guard's mode.
func (r *Review) judge(ctx context.Context, guard *Guard, steps []Step) (*Judgment, error) {
	ctx, cancel := guard.Mode.withTimeout(ctx)
	defer cancel()
	start := time.Now()
	j := &Judgment{Review: r, Guard: guard, Object: r.Object, User: r.User, Facts: r.facts, faults: r.faults}
	err := j.prepare(ctx)
	if err == nil && j.Object == nil {
		return j, nil
	}
	if err == nil {
		err = j.run(ctx, steps...)
	}
	if failure := cmp.Or(err, j.Findings.Err()); failure != nil {
		failure = guard.failed(&r.Request, failure)
		if !guard.Mode.FailOpen {
			return nil, failure
		}
	}
	if err != nil {
		// What has been found is still told. It refuses nothing, since a waiver may have been missed.
		Mode{Action: Warn}.Apply(j.Findings)
		return &Judgment{Findings: append(j.Findings, guard.NotChecked(err))}, nil
	}
	r.Trace.verdict(guard, j.Findings, start)
	guard.Mode.Apply(j.Findings)
	return j, nil
}
