package pipeline

import (
	"context"

	"upfront.dev/upfront/internal/schema"
)

// setPolicyDefaults applies the defaults of users' policies.
func (a *Admission) setPolicyDefaults(ctx context.Context, request Request) (verdict Verdict, err error) {
	request.Guards, _, err = matching(ctx, a.Pipeline.Facts, &request)
	if err == nil {
		verdict.Patch, verdict.Findings, err = setEnforcedDefaults(ctx, &request, request.Object)
	}
	return verdict, err
}

// mutate defaults and stamps a built-in kind, and answers for its schema.
func (a *Admission) mutate(ctx context.Context, request Request) (Verdict, error) {
	guard, old := withCRD(request.Guards), request.OldObject
	if guard == nil {
		// The kind is only guarded. This call comes from a configuration that is being replaced.
		return Verdict{}, nil
	}
	if old != nil && sameSpec(request.Object, old) && !resubmits(request) && schema.ValidMetadata(request.Object) {
		return Verdict{Patch: setStamp(request.Object, a.keptStamp(request.Object, old))}, nil
	}

	object := request.Object.DeepCopy()
	patch, _, err := guard.setDefaults(ctx, &request, object)
	faulty := err != nil || len(checkSchema(guard, object)) > 0
	if err == nil && guard.Converges() {
		var earned string
		earned, err = a.earnedStamp(ctx, request, guard, object)
		patch = append(patch, setStamp(object, earned)...)
	}
	if faulty {
		// The API server checks the schema next, and would report that fault alone.
		// Defaults can fail on a mistyped value, which the whole verdict names.
		request.Class = classify(a.Key, request.Guards, object, old)
		if findings, err := a.Pipeline.Judge(ctx, request); err != nil || findings.Refuses() {
			a.grantPrivateHints(ctx, request, findings)
			return Verdict{Judged: true, Findings: findings}, err
		}
	}
	return Verdict{Patch: patch}, err
}
