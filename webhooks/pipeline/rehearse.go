package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// InDryRun is the waiver of a rejected pod. GitOps tools dry-run a whole commit before they write any of it.
const InDryRun = "this is a dry-run, and the same apply may change what rejects it"

// rehearse tries out what the object would bring about. That is the same for every guard, so only one does it.
func (r *Review) rehearse(ctx context.Context) error {
	rehearses := func(j *Judgment) bool { return j.Guard.Converges() || j.Guard.Hooks.Rehearse != nil }
	i := slices.IndexFunc(r.judgments, rehearses)
	if i < 0 || r.Object.GetDeletionTimestamp() != nil {
		return nil
	}
	j := r.judgments[i]
	defer metrics.ObserveStep(j.Guard.Match.Kind.Kind, "rehearsal", time.Now())
	switch {
	case j.Guard.Converges() && !r.findings.Refuses():
		return rehearseChildren(ctx, j)
	case !j.Guard.Converges() && r.Client != nil:
		return j.Guard.Hooks.Rehearse(ctx, j)
	}
	return nil
}

// rehearseChildren renders the children with the reconciler's own function, and measures them.
// Given a cluster, it also dry-runs them.
func rehearseChildren(ctx context.Context, j *Judgment) error {
	r := j.Review
	// Even a first admission needs no more room than the stored object has.
	old := cmp.Or(j.OldObject, r.OldObject, &unstructured.Unstructured{})
	oversized, err := rehearsal.CheckResourceSize(j.Object.Object, old.Object)
	if err != nil || len(oversized) > 0 {
		r.findings = append(r.findings, oversized...)
		return err
	}

	renderer := j.Guard.CRD.Renderer
	plan := rehearsal.Plan{Authored: j.Object.Object}
	var oldErr error
	plan.Owner, plan.After, err = renderer.Preview(j.Object)
	if j.OldObject != nil && !j.firstAdmission() {
		// If the old spec does not render, every child counts as changed.
		_, plan.Before, oldErr = renderer.Preview(j.OldObject)
	}
	switch {
	case err != nil && oldErr != nil && err.Error() == oldErr.Error():
		// The stored object's own failure is ratcheted, as a rule's finding would be.
	case err != nil:
		// Rendering is pure, so its failure is the object's fault. No exception waives it.
		r.findings = append(r.findings, finding.Finding{
			Rule: finding.RuleInvalidChild, Severity: finding.Error, Path: fieldpath.New("spec"),
			Message: "its children cannot be made: " + err.Error(), Hint: "correct the value",
		})
	default:
		rehearsed, err := rehearsal.CheckChildSizes(plan)
		if err == nil && len(rehearsed) == 0 && r.Client != nil {
			rehearsed, err = rehearsal.Run(ctx, r.Client, plan)
		}
		for i, f := range rehearsed {
			if r.DryRun && rehearsal.IsOfLimitRange(f) {
				rehearsed[i].Waive(InDryRun)
			}
		}
		j.AddRehearsed(ctx, rehearsed)
		return err
	}
	return nil
}

// AddRehearsed applies what silences and waives, and drops the warnings that a rule has given already.
func (j *Judgment) AddRehearsed(ctx context.Context, rehearsed finding.List) {
	r := j.Review
	reported := r.findings
	j.silenceIgnored(rehearsed)
	for _, f := range rehearsed {
		j.placeAbsence(ctx, &f)
		j.except(&f, r.Object)
		repeats := slices.ContainsFunc(reported, func(earlier finding.Finding) bool {
			return earlier.Rule == f.Rule && slices.Equal(earlier.Path, f.Path)
		})
		if f.Severity == finding.Error || !repeats {
			r.findings = append(r.findings, f)
		}
	}
}
