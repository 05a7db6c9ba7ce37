package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
)

const (
	// maxListed bounds a refusal; the rest are counted.
	maxListed = 100
	// maxLine bounds one finding, which may quote a name of any length.
	maxLine = 1500
)

// reply turns a verdict into a response. budget is for its warnings.
func reply(object *unstructured.Unstructured, findings finding.List, budget int) admission.Response {
	kind := object.GetKind()
	findings = findings.ForRequester()
	for _, f := range findings {
		metrics.Findings.WithLabelValues(kind, f.Rule, string(f.Severity)).Inc()
	}
	response := admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Allowed: !findings.Refuses()}}
	response.Warnings = warningsOn(object, findings.Only(finding.Warning), budget)
	verdict := "admitted"
	if !response.Allowed {
		verdict = "refused"
		response.Result = refusal(kind, nameOf(object), findings.Only(finding.Error))
	} else if len(findings) > 0 {
		verdict = "warned"
	}
	metrics.Verdicts.WithLabelValues(kind, verdict).Inc()
	return response
}

func nameOf(object metav1.Object) string { return cmp.Or(object.GetName(), object.GetGenerateName()) }

// logger names the request. The webhook's own logger would do so for every request, and most log nothing.
func logger(ctx context.Context) logr.Logger {
	review, _ := admission.RequestFromContext(ctx)
	return admission.DefaultLogConstructor(log.FromContext(ctx), &review)
}

func plainLogger(base logr.Logger, _ *admission.Request) logr.Logger { return base }

// refusal is a 403, since `kubectl apply --force` and Flux answer a 422 by
// deleting the live object. kubectl prints only its message; other clients read the causes, whose type is the rule.
func refusal(kind, name string, errs finding.List) *metav1.Status {
	problems := "problems"
	if len(errs) == 1 {
		problems = "problem"
	}
	lines := []string{outgoing(fmt.Sprintf("%s %q has %d %s:", kind, name, len(errs), problems))}
	details := &metav1.StatusDetails{Kind: kind, Name: name}
	for _, f := range errs[:min(len(errs), maxListed)] {
		lines = append(lines, outgoing(f.String()))
		details.Causes = append(details.Causes, metav1.StatusCause{
			Type: metav1.CauseType(f.Rule), Field: outgoing(f.Path.String()), Message: outgoing(f.Text()),
		})
	}
	if len(errs) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(errs)-maxListed))
	}
	return &metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
		Message: strings.Join(lines, "\n  "), Details: details,
	}
}

var (
	isImmutable    = regexp.MustCompile(`is\simmutable`)
	immutableField = regexp.MustCompile(`immutable\sfield`)
)

// outgoing makes one line fit to send. With force on, Flux deletes the live
// object when an error says "is immutable" or "immutable field", whoever wrote it.
func outgoing(line string) string {
	line = finding.Printable(line)
	if len(line) > maxLine {
		line = strings.ToValidUTF8(line[:maxLine/2]+" ... "+line[len(line)-maxLine/2:], "")
	}
	if !strings.Contains(line, "immutable") {
		return line
	}
	return immutableField.ReplaceAllString(isImmutable.ReplaceAllString(line, "cannot be changed"), "unchangeable field")
}
