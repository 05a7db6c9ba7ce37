package webhooks

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// noGuards is a pipeline.Router that has none.
type noGuards struct{}

func (noGuards) Route(pipeline.Webhook, schema.GroupVersionKind, string) ([]*pipeline.Guard, error) {
	return nil, nil
}
func (noGuards) Exceptions() []v1alpha1.PolicyException { return nil }
func (noGuards) Writers() []facts.Writer                { return nil }

func TestOnlyAReviewIsAnswered(t *testing.T) {
	handlers := Handlers(&pipeline.Admission{Router: func() (pipeline.Router, error) { return noGuards{}, nil }})
	post := func(body string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
		handlers[string(pipeline.WebhookPolicyEnforce)].ServeHTTP(reply, request)
		return reply
	}
	g := NewWithT(t)
	const head = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", `
	g.Expect(post(head + `"request": {"uid": "7", "object": {}}}`).Body.String()).To(
		MatchJSON(head + `"response": {"uid": "7", "allowed": true, "status": {"code": 200, "metadata": {}}}}`))
	g.Expect(post(head + `"request": {"uid": "7", "operation": "DELETE"}}`).Body.String()).
		To(ContainSubstring("request.oldObject"))
	g.Expect(post(head + `"request": {"uid": "7", "object": []}}`).Body.String()).To(ContainSubstring(`"allowed":false`))
	for _, body := range []string{"", "canary", `{"request": null}`, `{"request": {"dryRun": "canary"}}`} {
		g.Expect(post(body)).
			To(And(HaveHTTPStatus(http.StatusBadRequest), HaveHTTPBody(Not(ContainSubstring("canary")))), body)
	}
	g.Expect(post(strings.Repeat(" ", maxReview+1))).To(HaveHTTPStatus(http.StatusRequestEntityTooLarge))
}
