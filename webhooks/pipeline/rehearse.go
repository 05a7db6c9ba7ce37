package pipeline

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// rehearse tries out what the object would bring about.
func (r *review) rehearse(ctx context.Context) error {
	j, live := r.rehearsing, r.live
	if j == nil || r.Object.GetDeletionTimestamp() != nil {
		return nil
	}
	defer metrics.ObserveStep(j.guard.Match.Kind.Kind, "rehearsal", time.Now())
	if j.guard.RehearsesPod && live != nil {
		r.rehearsePod(ctx, j, live)
	} else if j.guard.Role == RoleConverge && !r.findings.Refuses() {
		return r.rehearseChildren(ctx, j, live)
	}
	return nil
}

// rehearsePod dry-runs a workload's pod. It fails open, as the workload's guard does.
func (r *review) rehearsePod(ctx context.Context, j *judgment, live client.Client) {
	excepted := func(rule string) bool { return exceptionFor(r.Exceptions, r.Object, rule) != "" }
	found, before, err := rehearsal.RunWorkload(ctx, live, j.current.object, r.OldObject, excepted)
	excuse(found, before, func(finding.Finding) string { return storedHasFault })
	if err == nil {
		err = j.excuseRollback(ctx, found)
	}
	if err != nil {
		found = finding.List{j.guard.notChecked(err)}
	}
	j.guard.act(found)
	r.addRehearsed(found)
}

// rehearseChildren renders the children with the reconciler's own function, measures them and, given a cluster, dry-runs them.
func (r *review) rehearseChildren(ctx context.Context, j *judgment, live client.Client) error {
	if oversized, err := rehearsal.CheckResourceSize(j.current.object.Object, j.stored()); err != nil || len(oversized) > 0 {
		r.findings = append(r.findings, oversized...)
		return err
	}

	renderer := j.guard.Renderer
	plan := rehearsal.Plan{Authored: j.current.object.Object}
	var err, oldErr error
	plan.Owner, plan.After, err = renderer.Preview(j.current.object)
	if j.old != nil && !j.firstAdmission {
		// If the old spec does not render, every child counts as changed.
		_, plan.Before, oldErr = renderer.Preview(j.old.object)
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
		if err == nil && len(rehearsed) == 0 && live != nil {
			rehearsed, err = rehearsal.Run(ctx, live, plan)
		}
		r.addRehearsed(rehearsed)
		return err
	}
	return nil
}

// stored is the content of the stored object, or nil on a create. Even a first admission needs no more room than that has.
func (j *judgment) stored() map[string]any {
	switch {
	case j.old != nil:
		return j.old.object.Object
	case j.review.OldObject != nil:
		return j.review.OldObject.Object
	}
	return nil
}

// addRehearsed applies the exceptions, and drops the warnings that a rule has given already.
func (r *review) addRehearsed(rehearsed finding.List) {
	reported := r.findings
	for _, f := range rehearsed {
		if f.Severity == finding.Error && slices.Contains(finding.WaivablePipelineRules(), f.Rule) {
			soften(&f, exceptionFor(r.Exceptions, r.Object, f.Rule))
		}
		repeats := slices.ContainsFunc(reported, func(earlier finding.Finding) bool {
			return earlier.Rule == f.Rule && slices.Equal(earlier.Path, f.Path)
		})
		if f.Severity == finding.Error || !repeats {
			r.findings = append(r.findings, f)
		}
	}
}
