package pipeline

import (
	"context"
	"slices"

	"upfront.dev/upfront/internal/finding"
)

// validate judges an object that has been through the mutating webhooks.
func (a *Admission) validate(ctx context.Context, request Request) (Verdict, error) {
	request.Mutated = true
	if slices.ContainsFunc(request.Guards, readsOnlySpec) || withRole(request.Guards, RoleConverge) != nil {
		request.Class = classify(a.Key, request.Guards, request.Object, request.OldObject)
	}
	if request.Class == SpecUnchanged {
		request.Guards = slices.DeleteFunc(slices.Clone(request.Guards), readsOnlySpec)
	}
	if len(request.Guards) == 0 {
		return Verdict{}, nil
	}
	findings, err := a.judgeCachedFirst(ctx, request)
	a.grantPrivateHints(ctx, request, findings)
	return Verdict{Judged: true, Findings: findings}, err
}

func readsOnlySpec(g *Guard) bool { return g.Ratchet == RatchetSpec }

// judgeCachedFirst lets the cache admit. What it would refuse, or warn of, is judged again with live reads.
func (a *Admission) judgeCachedFirst(ctx context.Context, request Request) (finding.List, error) {
	p := a.Pipeline
	if a.Cache != nil {
		view := a.Cache.View(request.Object.GroupVersionKind().GroupKind())
		p.Facts = view
		if findings, err := p.Judge(ctx, request); err != nil || !view.Used() || !needsConfirming(request, findings) {
			return findings, err
		}
		p.Facts = view.Live()
	}
	return p.Judge(ctx, request)
}

// needsConfirming is false for the warnings on a built-in kind, which seldom rest on facts, and whose rehearsal is costly.
func needsConfirming(request Request, findings finding.List) bool {
	return findings.Refuses() || (len(findings) > 0 && request.Guards[0].Origin != BuiltIn)
}
