// Package webhooks is the HTTP side of admission: it reads a review, hands it to the
// pipeline, and words the reply. It knows no kind by name, and no command-line flag.
package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/webhooks/pipeline"
)

// These leave time to answer within the webhooks' timeoutSeconds, which are 10, and 5 for the catalog.
const (
	deadline        = 8 * time.Second
	catalogDeadline = 4 * time.Second
)

// Handlers returns the webhooks by path.
func Handlers(a *pipeline.Admission) map[string]http.Handler {
	handlers := map[string]http.Handler{}
	// A large resource waits for the rehearsal of its large pod, so the two cannot share a limiter.
	add := func(limit time.Duration, reading jsonv2.Options, webhooks ...pipeline.Webhook) {
		large, late := newLimiter(), fmt.Errorf("no verdict within %v", limit)
		for _, webhook := range webhooks {
			handlers[string(webhook)] = transport{&admission.Webhook{Handler: &handler{a, webhook, large, limit, late}, LogConstructor: plainLogger}, reading}
		}
	}
	add(deadline, asKubernetes, pipeline.WebhookMutate, pipeline.WebhookValidate)
	add(deadline, asKubernetes, pipeline.WebhookPolicyDefaults, pipeline.WebhookPolicyEnforce, pipeline.WebhookPolicyWarn)
	add(catalogDeadline, asKubernetes, pipeline.WebhookCatalog)
	add(catalogDeadline, withoutValues, pipeline.WebhookInUse)
	return handlers
}

type handler struct {
	admission *pipeline.Admission
	webhook   pipeline.Webhook
	large     limiter
	deadline  time.Duration
	late      error
}

// Handle implements admission.Handler.
func (h *handler) Handle(ctx context.Context, review admission.Request) (response admission.Response) {
	ctx, cancel := context.WithTimeoutCause(admission.NewContextWithRequest(ctx, review), h.deadline, h.late)
	defer cancel()
	if isLarge(review) {
		response = h.large.run(ctx, review, h.answer)
	} else {
		response = answerRecovered(ctx, review, h.answer)
	}
	// The API server's failurePolicy covers only a call that gets no answer.
	if h.webhook.FailsOpen() && !response.Allowed && response.Result.Code != http.StatusForbidden {
		return notChecked(strings.Replace(response.Result.Message, notAdmitted, "", 1))
	}
	return response
}

func (h *handler) answer(ctx context.Context, review admission.Request) admission.Response {
	// One request sees one set of guards, however the policies change meanwhile.
	router, err := h.admission.Router()
	if err != nil {
		return admission.Errored(http.StatusServiceUnavailable, err)
	}
	request, err := decode(review)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	kind := schema.GroupVersionKind(review.Kind)
	if kind.Empty() {
		kind = request.Object.GroupVersionKind()
	}
	scales := review.SubResource == "scale" && h.admission.KindOf != nil
	if scales {
		if kind, err = h.admission.KindOf(ctx, schema.GroupVersionResource(review.Resource)); err != nil {
			return noVerdict(ctx, review.Kind.Kind, review.Name, err)
		}
	}
	if err := checkGroup(ctx, kind); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if request.Guards, err = router.Route(h.webhook, kind, request.Object.GetNamespace()); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if scales {
		if request, err = h.admission.Scaled(ctx, kind, request); errors.Is(err, pipeline.ErrScaleNotChecked) {
			return notChecked(err.Error())
		} else if err != nil {
			return noVerdict(ctx, kind.Kind, review.Name, err)
		}
	}
	request.Exceptions, request.Writers = router.Exceptions(), router.Writers

	verdict, err := h.admission.Admit(ctx, h.webhook, request)
	if err == nil && !verdict.Judged {
		return admission.Patched("", verdict.Patch...).WithWarnings(warnings(verdict.Findings, defaultsBudget)...)
	}
	budget := 0
	if len(verdict.Findings) > 0 {
		budget = warningShare(h.admission, router, kind, request.Object.GetNamespace())
	}
	response := reply(ctx, request.Object, verdict.Findings, err, budget)
	h.record(ctx, &request, verdict.Findings, &response)
	return response
}
