// Package webhooks is the HTTP side of admission: it reads a review, hands it to the
// pipeline, and words the reply. It knows no kind by name, and no command-line flag.
package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/untyped"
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
		large := newLimiter()
		late := fmt.Errorf("no verdict within %v", limit)
		for _, webhook := range webhooks {
			h := &handler{a, webhook, large, limit, late}
			handlers[string(webhook)] = transport{&admission.Webhook{Handler: h, LogConstructor: plainLogger}, reading}
		}
	}
	add(deadline, untyped.AsKubernetes, pipeline.WebhookMutate, pipeline.WebhookValidate)
	add(deadline, untyped.AsKubernetes,
		pipeline.WebhookPolicyDefaults, pipeline.WebhookPolicyEnforce, pipeline.WebhookPolicyWarn)
	add(catalogDeadline, untyped.AsKubernetes, pipeline.WebhookCatalog)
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
func (h *handler) Handle(ctx context.Context, review admission.Request) admission.Response {
	ctx, cancel := context.WithTimeoutCause(admission.NewContextWithRequest(ctx, review), h.deadline, h.late)
	defer cancel()
	response, err := h.large.run(ctx, review, func() (admission.Response, error) { return h.answer(ctx, review), nil })
	if err != nil {
		return h.noVerdict(ctx, review.Kind.Kind, review.Name, err)
	}
	return response
}

// fail answers a call that has no verdict. The API server's failurePolicy covers only one that gets no answer.
func (h *handler) fail(code int32, err error) admission.Response {
	if h.webhook.FailsOpen() {
		return notChecked(err.Error())
	}
	return admission.Errored(code, errors.New(outgoing(err.Error())))
}

func (h *handler) noVerdict(ctx context.Context, kind, name string, err error) admission.Response {
	metrics.Verdicts.WithLabelValues(kind, "error").Inc()
	logger(ctx).Error(err, "No verdict")
	consequence := ", so it is not admitted"
	if h.webhook.FailsOpen() {
		consequence = ""
	}
	err = fmt.Errorf("%s %q could not be judged%s: %w", kind, name, consequence, err)
	return h.fail(http.StatusInternalServerError, err)
}

func (h *handler) answer(ctx context.Context, review admission.Request) admission.Response {
	// One request sees one set of guards, however the policies change meanwhile.
	router, err := h.admission.Router()
	if err != nil {
		return h.fail(http.StatusServiceUnavailable, fmt.Errorf("%s: %w", label(review.Kind.Kind, review.Name), err))
	}
	request, err := decode(review)
	if err != nil {
		return h.fail(http.StatusBadRequest, err)
	}
	kind := schema.GroupVersionKind(review.Kind)
	if kind.Empty() {
		kind = request.Object.GroupVersionKind()
	}
	scales := review.SubResource == "scale"
	if scales {
		kind, err = h.admission.KindOf(ctx, schema.GroupVersionResource(review.Resource))
		if err != nil {
			return h.noVerdict(ctx, review.Kind.Kind, review.Name, err)
		}
	}
	if group, _ := ctx.Value(groupKey{}).(string); group != "" && group != kind.Group {
		return h.fail(http.StatusBadRequest, fmt.Errorf("this webhook is only for the group %s", group))
	}
	request.Guards, err = router.Route(h.webhook, kind, request.Object.GetNamespace())
	if err != nil {
		return h.fail(http.StatusBadRequest, err)
	}
	if scales {
		request, err = h.admission.Scaled(ctx, kind, request)
		if errors.Is(err, pipeline.ErrScaleNotChecked) {
			return notChecked(label(kind.Kind, review.Name) + ": " + err.Error())
		} else if err != nil {
			return h.noVerdict(ctx, kind.Kind, review.Name, err)
		}
	}
	request.Exceptions = router.Exceptions()
	request.Writers = router.Writers

	verdict, err := h.admission.Admit(ctx, h.webhook, request)
	if err != nil {
		return h.noVerdict(ctx, request.Object.GetKind(), nameOf(request.Object), err)
	}
	if !verdict.Judged {
		told := warningsOn(request.Object, verdict.Findings, defaultsBudget)
		return admission.Patched("", verdict.Patch...).WithWarnings(told...)
	}
	budget := 0
	if len(verdict.Findings) > 0 {
		budget = h.warningShare(router, kind, request.Object.GetNamespace())
	}
	response := reply(request.Object, verdict.Findings, budget)
	response.AuditAnnotations = h.record(ctx, &request, verdict.Findings)
	return response
}

type groupKey struct{}

// OnlyGroup limits a call to the kinds of one API group, unless that is "". Whoever learns the path of one
// kind's webhook can then not use it to ask about another's.
func OnlyGroup(ctx context.Context, group string) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}
