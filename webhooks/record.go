package webhooks

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// maxRecorded bounds the rules and the fields of one record.
const maxRecorded = 20

// record leaves the trace of a refusal, or of a warning that would be one if its guard
// enforced: a line in the log, and perhaps an Event. It returns the annotations for the API server's audit log.
func (h *handler) record(ctx context.Context, request *pipeline.Request, findings finding.List) map[string]string {
	findings = withoutUnwrittenKeys(request.Object, findings)
	verdict, message, faults := "refused", "Refused", findings.Only(finding.Error)
	if len(faults) == 0 {
		verdict, message = "would-refuse", "Would refuse"
		faults = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !f.Unenforced })
	} else if !request.DryRun {
		h.admission.OnRefusal(request.Object, request.User.Username, faults)
	}
	if len(faults) == 0 {
		return nil
	}
	var rules, fields []string
	for _, f := range faults {
		rules = addOnce(rules, f.Rule)
		fields = addOnce(fields, outgoing(f.Path.String()))
	}
	object := request.Object
	log.FromContext(ctx).Info(message,
		"user", request.User.Username, "operation", string(request.Operation()), "dryRun", request.DryRun,
		"kind", object.GetKind(), "namespace", object.GetNamespace(), "name", nameOf(object),
		"problems", len(faults), "firstRule", rules[0], "rules", rules, "fields", fields)
	return map[string]string{"verdict": verdict, "rules": strings.Join(rules, ","), "fields": strings.Join(fields, ",")}
}

// withoutUnwrittenKeys ends a path before a key that the request takes out of a Secret or a ConfigMap.
// Those who read the record may have no right to that object.
func withoutUnwrittenKeys(object *unstructured.Unstructured, findings finding.List) finding.List {
	if object.GetAPIVersion() != "v1" || !contract.HasKeys(object.GetKind()) {
		return findings
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if _, written := f.Path.Lookup(object.Object); !written && len(f.Path) > 1 && f.Path[0].Key != "metadata" {
			findings[i].Path = f.Path[:1]
		}
	}
	return findings
}

func addOnce(list []string, item string) []string {
	if len(list) >= maxRecorded || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
