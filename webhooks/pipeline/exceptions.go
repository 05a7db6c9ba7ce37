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

// WaiveExcepted applies the PolicyExceptions that cover any of objects, but never to a failed access check.
func (j *Judgment) WaiveExcepted(ctx context.Context, objects ...*unstructured.Unstructured) error {
	covered := false
	for i, f := range j.Findings {
		reason := j.excuse(f, objects...)
		if f.Severity == finding.Warning {
			j.Findings[i].Silence(reason)
		} else {
			covered = covered || reason != ""
		}
	}
	if !covered {
		return nil
	}
	baseline, err := j.withAllAccess(ctx)
	for _, i := range j.Findings.ErrorsAlsoIn(baseline) {
		j.except(&j.Findings[i], objects...)
	}
	return err
}

// except silences what would only have warned. What would have been refused still says why it was admitted.
func (j *Judgment) except(f *finding.Finding, objects ...*unstructured.Unstructured) {
	reason := j.excuse(*f, objects...)
	if f.Severity == finding.Error && j.Guard.Mode.Enforces() {
		f.Waive(reason)
		f.Excepted = reason != ""
	} else {
		f.Silence(reason)
	}
}

func (j *Judgment) excuse(f finding.Finding, objects ...*unstructured.Unstructured) string {
	if f.Severity == finding.Silenced || !j.Guard.Waivable(f.Rule) {
		return ""
	}
	return j.Review.Exception(f.Rule, objects...)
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
