package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// spy fails, with all that its Rego would have been given.
type spy struct{ pipeline.Rules }

func (spy) HasDefaults() bool { return false }

func (spy) Start(review engine.Review) (pipeline.Evaluation, error) {
	return nil, fmt.Errorf("%v %v", review.Object, review.OldObject)
}

func postInUse(ctx context.Context, a *pipeline.Admission) string {
	const secret = `{"apiVersion": "v1", "kind": "Secret", "data": {"full": "canary", "empty": ""},
		"stringData": {"a": "canary"}, "metadata": {"name": "db",
		"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "canary", "meta.helm.sh/release-name": "shop"}}}`
	body := `{"request": {"uid": "1", "operation": "UPDATE", "options": null,
		"object": ` + secret + `, "oldObject": ` + secret + `}}`
	reply := httptest.NewRecorder()
	Handlers(a)[string(pipeline.WebhookInUse)].ServeHTTP(
		reply,
		httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body)),
	)
	return reply.Body.String()
}

func TestNoValueReachesTheRulesOnWhatIsInUse(t *testing.T) {
	reply := postInUse(t.Context(), &pipeline.Admission{
		Router: func() (pipeline.Router, error) { return noGuards{}, nil },
		InUse:  &pipeline.Guard{Rules: spy{}, Mode: pipeline.Mode{FailOpen: true}},
		Cache:  facts.NewCache(nil, nil, nil),
	})
	NewWithT(
		t,
	).Expect(reply).
		To(And(ContainSubstring("data:map[empty: full:-]"), ContainSubstring("release-name:shop"),
			Not(ContainSubstring("canary"))))
}

func TestAWebhookThatFailsOpenAdmitsWhatItCannotJudge(t *testing.T) {
	reply := postInUse(
		t.Context(),
		&pipeline.Admission{Router: func() (pipeline.Router, error) { return nil, errors.New("not yet") }},
	)
	NewWithT(t).Expect(reply).To(And(ContainSubstring(`"allowed":true`), ContainSubstring("not yet [not-checked]")))
}
