package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
)

// waive runs the guard's waivers for as long as it refuses, applies the exceptions, and then concludes.
func waive(ctx context.Context, j *Judgment) (err error) {
	j.silenceIgnored(j.Findings)
	if j.Findings.Refuses() {
		defer metrics.ObserveStep(j.Guard.Match.Kind.Kind, "waivers", time.Now())
	}
	for _, waiver := range j.Guard.Waivers {
		if err == nil && j.Findings.Refuses() {
			err = waiver(ctx, j)
		}
	}
	except := j.Guard.Hooks.Except
	switch {
	case err != nil || len(j.Findings) == 0:
	case except != nil:
		err = except(ctx, j)
	default:
		err = j.WaiveExcepted(ctx, j.Object)
	}
	if conclude := j.Guard.Hooks.Conclude; conclude != nil {
		return errors.Join(err, conclude(ctx, j))
	}
	return err
}

// OldFault is the waiver of a fault that an update does not bring about.
const OldFault = "the stored object has this fault too"

// Ratchet keeps a new rule from freezing the objects that predate it. It never waives a failed access check.
func Ratchet(ctx context.Context, j *Judgment) error {
	if j.OldObject == nil || j.firstAdmission() || j.gainsChildren() {
		return nil
	}
	baseline, err := j.oldFindings(ctx)
	j.Findings.WaiveAlsoIn(baseline, OldFault)
	return err
}

// gainsChildren reports whether an update gives an object its first children. Its old faults then freeze nothing.
func (j *Judgment) gainsChildren() bool {
	if !j.Guard.Converges() {
		return false
	}
	_, before, err := j.Guard.CRD.Renderer.Preview(j.OldObject)
	if err != nil || len(before) > 0 {
		return false
	}
	_, after, err := j.Guard.CRD.Renderer.Preview(j.Object)
	return err != nil || len(after) > 0
}

// WhileDeleting waives all but a failed access check. Nothing will converge, and the author may be letting it go.
func WhileDeleting(ctx context.Context, j *Judgment) error {
	if j.OldObject == nil || j.firstAdmission() || j.Object.GetDeletionTimestamp() == nil {
		return nil
	}
	baseline, err := j.withAllAccess(ctx)
	j.Findings.WaiveAlsoIn(baseline, "the object is being deleted")
	return err
}

// OnScale lets an autoscaler work on an object that has a fault, even where no other update may keep one.
func OnScale(ctx context.Context, j *Judgment) error {
	if call := j.Review.Call; call == nil || call.SubResource != "scale" || j.OldObject == nil {
		return nil
	}
	baseline, err := j.oldFindings(ctx)
	for i, f := range j.Findings {
		same := func(old finding.Finding) bool { return old.Rule == f.Rule && old.Message == f.Message }
		if slices.ContainsFunc(baseline, same) {
			j.Findings[i].Waive(OldFault)
		}
	}
	return err
}
