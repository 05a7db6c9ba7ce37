package pipeline

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
)

// review is a prepared request, and all that has been found in it.
type review struct {
	Request

	facts       *facts.Memo
	conversions engine.Conversions
	// live is an uncached client for dry-runs, or nil.
	live client.Client
	pods pods
	// faults are those against the schema. The mistyped values have been removed from Object.
	faults   []schema.Fault
	findings finding.List
	// rehearsing is the judgment of the guard that renders children or has a pod, if it had anything to judge.
	rehearsing *judgment
}

// judgment is one guard's part of a review. The steps fill it in.
type judgment struct {
	review *review
	guard  *Guard
	facts  *facts.Memo
	// old is nil on a create.
	current        subject
	old            *subject
	firstAdmission bool
	// isBaseline marks a judgment that only serves a waiver.
	isBaseline bool

	gathered *facts.Set
	// evaluation is nil if the object is past the limit on facts.
	evaluation Evaluation
	findings   finding.List
}

// subject is an object as one guard's rules see it: named, defaulted and of the schema's types.
type subject struct {
	object *unstructured.Unstructured
	faults []schema.Fault
}

type step func(context.Context, *judgment) error

func (j *judgment) run(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(ctx, j); err != nil {
			return err
		}
	}
	return nil
}

// forEachGuard takes the guards through steps side by side, and collects their findings.
func (r *review) forEachGuard(ctx context.Context, steps ...step) (err error) {
	judge := func(ctx context.Context, guard *Guard) (*judgment, error) { return r.judge(ctx, guard, steps) }
	judgments := make([]*judgment, 1)
	if len(r.Guards) == 1 {
		judgments[0], err = judge(ctx, r.Guards[0])
	} else {
		judgments, err = parallel.Map(ctx, r.Guards, judge)
	}
	if err != nil {
		return err
	}
	for _, j := range judgments {
		if j == nil {
			continue
		}
		if r.findings = append(r.findings, j.findings...); (j.guard.Role == RoleConverge || j.guard.RehearsesPod) && j.current.object != nil {
			r.rehearsing = j
		}
	}
	return nil
}

// judge runs steps under a guard's time-out, its behaviour on error and its action.
func (r *review) judge(ctx context.Context, guard *Guard, steps []step) (*judgment, error) {
	ctx, cancel := guard.withTimeout(ctx)
	defer cancel()
	start := r.Trace.now()
	j, err := r.prepareFor(ctx, guard)
	if j != nil {
		err = j.run(ctx, steps...)
	}
	if err != nil {
		if failure := guard.failed(r.Request, err); guard.OnError == FailClosed {
			return nil, failure
		}
		return &judgment{guard: guard, findings: finding.List{guard.notChecked(err)}}, nil
	}
	if j != nil {
		j.placeInTemplate()
		r.Trace.verdict(guard, j.findings, start)
		guard.act(j.findings)
	}
	return j, nil
}
