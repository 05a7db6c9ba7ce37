package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
)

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
