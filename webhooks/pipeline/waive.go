package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
)

// waive turns into warnings the errors that have an excuse. A failed access check has none.
func waive(ctx context.Context, j *judgment) error {
	if !j.findings.Refuses() {
		j.foretellPod(ctx)
		return nil
	}
	defer metrics.ObserveStep(j.guard.Match.Kind.Kind, "waivers", time.Now())
	if err := j.ratchet(ctx); err != nil {
		return fmt.Errorf("judging the stored object: %w", err)
	}
	if err := errors.Join(j.excuseRollback(ctx, j.findings), j.excuseInherited(ctx), j.confirmPod(ctx)); err != nil {
		return err
	}

	makers, err := j.makers(ctx)
	if err != nil {
		return fmt.Errorf("reading its owner: %w", err)
	}
	// For a workload's pod the first two are two objects, and an exception may name either.
	covered := append([]*unstructured.Unstructured{j.current.object, j.review.Object}, makers...)
	excepted := func(f finding.Finding) string {
		if f.Severity != finding.Error || !j.guard.waivable(f.Rule) {
			return ""
		}
		for _, object := range covered {
			if reason := exceptionFor(j.review.Exceptions, object, f.Rule); reason != "" {
				return reason
			}
		}
		return ""
	}
	if !slices.ContainsFunc(j.findings, func(f finding.Finding) bool { return excepted(f) != "" }) {
		return nil
	}
	baseline, err := j.withAllAccess(ctx)
	excuse(j.findings, baseline, excepted)
	return err
}

const storedHasFault = "the stored object has this fault too"

// ratchet keeps a new rule from freezing the objects that predate it.
func (j *judgment) ratchet(ctx context.Context) (err error) {
	var baseline finding.List
	var reason string
	switch {
	case j.old == nil || j.firstAdmission:
	case j.guard.Ratchet == RatchetNothing:
		return j.excuseOnScale(ctx)
	case j.guard.Ratchet == RatchetSpec && j.current.object.GetDeletionTimestamp() != nil:
		// Nothing will converge any more, and the author may be trying to let it go.
		reason = "the object is being deleted"
		baseline, err = j.withAllAccess(ctx)
	case !j.gainsChildren():
		reason = storedHasFault
		baseline, err = j.baseline(ctx, *j.old, nil)
	}
	excuse(j.findings, baseline, func(finding.Finding) string { return reason })
	return err
}

// gainsChildren reports whether an update gives children to an object that had none. The old one's faults then freeze nothing.
func (j *judgment) gainsChildren() bool {
	if j.guard.Role != RoleConverge {
		return false
	}
	_, before, err := j.guard.Renderer.Preview(j.old.object)
	if err != nil || len(before) > 0 {
		return false
	}
	_, after, err := j.guard.Renderer.Preview(j.current.object)
	return err != nil || len(after) > 0
}

// withAllAccess returns the findings that the request would have if no access check failed.
func (j *judgment) withAllAccess(ctx context.Context) (finding.List, error) {
	if j.gathered.AllAccessGranted() {
		return j.findings, nil
	}
	return j.baseline(ctx, j.current, j.old)
}

// baseline judges current, as an update of old or else as a create, with every access granted.
func (j *judgment) baseline(ctx context.Context, current subject, old *subject) (finding.List, error) {
	other := &judgment{
		review: j.review, guard: j.guard, facts: j.facts.WithAllAccess(), current: current, old: old, firstAdmission: j.firstAdmission, isBaseline: true,
	}
	err := other.run(ctx, gather, evaluate)
	return other.findings, err
}

// excuse softens the errors that baseline has too, if why gives a reason.
func excuse(findings, baseline finding.List, why func(finding.Finding) string) {
	for _, i := range findings.ErrorsAlsoIn(baseline) {
		soften(&findings[i], why(findings[i]))
	}
}

const waivedMark = " (admitted since "

func soften(f *finding.Finding, reason string) {
	if reason != "" {
		f.Severity, f.Message = finding.Warning, f.Message+waivedMark+reason+")"
	}
}
