// Package pipeline judges objects. It knows no kind by name, and nothing of HTTP. The webhooks,
// the command line and the audit all call Judge. docs/internals/architecture.md follows a request through it.
package pipeline

import (
	"cmp"
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/facts"
)

// Pipeline judges objects.
type Pipeline struct {
	Facts facts.Source
	// Rehearsal is an uncached client for dry-runs. Without it nothing is rehearsed.
	Rehearsal client.Client
}

// Judge returns every finding for the request, in order. It changes neither object.
// An error means that there is no whole verdict, and must never admit. An audit gets what was found beside it.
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
		err = review.findings.Err()
	}
	return review.findings.Sorted(), err
}

// Gather only asks for the request's facts. So its source learns what the verdict would depend on.
func (p *Pipeline) Gather(ctx context.Context, request Request) error {
	review, err := prepare(ctx, request, facts.Memoize(p.Facts))
	if err != nil {
		return err
	}
	err = review.forEachGuard(ctx, gather)
	return cmp.Or(err, review.findings.Err())
}
