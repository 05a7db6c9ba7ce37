package pipeline

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/glob"
)

// exceptionFor describes the exception that covers a rule for object now, or returns "".
func exceptionFor(exceptions []v1alpha1.PolicyException, object *unstructured.Unstructured, rule string) string {
	kind := object.GroupVersionKind().GroupKind()
	selects := func(o v1alpha1.Objects) bool {
		return (glob.Match(o.Kind, kind.Kind) || glob.Match(o.Kind, kind.String())) &&
			(o.Namespace == "" || glob.Match(o.Namespace, object.GetNamespace())) && (o.Name == "" || glob.Match(o.Name, object.GetName()))
	}
	for _, e := range exceptions {
		if glob.Any(e.Spec.Rules, rule) && slices.ContainsFunc(e.Spec.Objects, selects) && time.Now().Before(e.Spec.Expires.Time) {
			return fmt.Sprintf("PolicyException %q waives it until %s: %s", e.Name, e.Spec.Expires.UTC().Format(time.RFC3339), e.Spec.Reason)
		}
	}
	return ""
}
