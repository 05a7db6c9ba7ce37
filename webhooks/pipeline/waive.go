package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/metrics"
)

// waive runs the guard's waivers for as long as it refuses, and then concludes.
func waive(ctx context.Context, j *Judgment) (err error) {
	if j.Findings.Refuses() {
		defer metrics.ObserveStep(j.Guard.Match.Kind.Kind, "waivers", time.Now())
	}
	for _, waiver := range j.Guard.Waivers {
		if err == nil && j.Findings.Refuses() {
			err = waiver(ctx, j)
		}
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

// Exceptions waives what a PolicyException covers for the object.
func Exceptions(ctx context.Context, j *Judgment) error { return j.WaiveExcepted(ctx, j.Object) }

// WaiveExcepted waives what a PolicyException covers for any of objects, but never a failed access check.
func (j *Judgment) WaiveExcepted(ctx context.Context, objects ...*unstructured.Unstructured) error {
	reason := func(f finding.Finding) string {
		if f.Severity != finding.Error || !j.Guard.Waivable(f.Rule) {
			return ""
		}
		return j.Review.Exception(f.Rule, objects...)
	}
	if !slices.ContainsFunc(j.Findings, func(f finding.Finding) bool { return reason(f) != "" }) {
		return nil
	}
	baseline, err := j.withAllAccess(ctx)
	for _, i := range j.Findings.ErrorsAlsoIn(baseline) {
		j.Findings[i].Waive(reason(j.Findings[i]))
	}
	return err
}

// Exception describes the one that covers a rule for one of objects now, or returns "".
func (r *Request) Exception(rule string, objects ...*unstructured.Unstructured) string {
	for _, object := range objects {
		names := func(o v1alpha1.Objects) bool { return namesObject(o, object) }
		for _, e := range r.Exceptions {
			expires := e.Spec.Expires.UTC()
			if glob.Any(e.Spec.Rules, rule) && slices.ContainsFunc(e.Spec.Objects, names) && time.Now().Before(expires) {
				until := expires.Format(time.RFC3339)
				return fmt.Sprintf("PolicyException %q waives it until %s: %s", e.Name, until, e.Spec.Reason)
			}
		}
	}
	return ""
}

func namesObject(o v1alpha1.Objects, object *unstructured.Unstructured) bool {
	kind := object.GroupVersionKind().GroupKind()
	return (glob.Match(o.Kind, kind.Kind) || glob.Match(o.Kind, kind.String())) &&
		(o.Namespace == "" || glob.Match(o.Namespace, object.GetNamespace())) &&
		(o.Name == "" || glob.Match(o.Name, object.GetName()))
}
