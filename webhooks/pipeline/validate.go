package pipeline

import (
	"context"
	"slices"

	"upfront.dev/upfront/internal/finding"
)

// validate judges an object that has been through the mutating webhooks.
func (a *Admission) validate(ctx context.Context, request Request) (Verdict, error) {
	request.Mutated = true
	if slices.ContainsFunc(request.Guards, readsOnlySpec) {
		request.Class = classify(a.Key, request.Guards, request.Object, request.OldObject)
	}
	if request.Class == SpecUnchanged {
		request.Guards = slices.DeleteFunc(slices.Clone(request.Guards), readsOnlySpec)
	}
	if len(request.Guards) == 0 {
		return Verdict{}, nil
	}
	findings, err := a.judgeFromCache(ctx, request)
	a.grantPrivateHints(ctx, request, findings)
	return Verdict{Judged: true, Findings: findings}, err
}

func readsOnlySpec(g *Guard) bool { return g.Match.SpecOnly }

// judgeFromCache lets the cache admit. If there are findings, the cached facts are read
// live, and only if one of them has changed is the request judged again.
func (a *Admission) judgeFromCache(ctx context.Context, request Request) (finding.List, error) {
	view := a.Cache.View(request.Object.GroupVersionKind().GroupKind())
	p := Pipeline{Facts: view, Rehearsal: a.Pipeline.Rehearsal}
	findings, err := p.Judge(ctx, request)
	if err != nil || len(findings) == 0 || view.IsCurrent(ctx) {
		return findings, err
	}
	p.Facts = view.Live()
	return p.Judge(ctx, request)
}
