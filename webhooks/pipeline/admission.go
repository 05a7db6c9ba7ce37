package pipeline

import (
	"context"
	"errors"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/webhooks/facts"
)

// Webhook is the path at which the API server calls some guards.
type Webhook string

// The chart registers the first two for the built-in kinds. The leader publishes the others, for users' policies.
const (
	WebhookMutate         Webhook = "/mutate"
	WebhookValidate       Webhook = "/validate"
	WebhookPolicyDefaults Webhook = "/policies/mutate"
	WebhookPolicyEnforce  Webhook = "/policies/enforce"
	WebhookPolicyWarn     Webhook = "/policies/warn"
)

// The chart registers the catalog's webhooks for Kubernetes' own kinds, and the leader for those of operators.
const (
	WebhookCatalog Webhook = "/catalog/validate"
	WebhookInUse   Webhook = "/catalog/in-use"
)

// ServesCatalog reports whether the webhook is one of the catalog's.
func (w Webhook) ServesCatalog() bool { return w == WebhookCatalog || w == WebhookInUse }

// ServesPolicies reports whether the webhook judges by users' policies alone.
func (w Webhook) ServesPolicies() bool { return w == WebhookPolicyEnforce || w == WebhookPolicyWarn }

// FailsOpen reports whether the webhook admits a request that it cannot judge.
func (w Webhook) FailsOpen() bool { return w.ServesCatalog() || w == WebhookPolicyWarn }

// Runs reports whether the webhook runs a guard of the kind that it is called for.
func (w Webhook) Runs(guard *Guard) bool {
	own := guard.Mode.Webhook
	switch {
	case guard.Mode.Action == Audit:
		return false
	case w == WebhookMutate || w == WebhookValidate:
		// These fail closed in every namespace, so they may run users' guards too, and tell all faults at once.
		return !own.ServesCatalog()
	case w == WebhookPolicyDefaults:
		return own == WebhookPolicyEnforce
	}
	return w == own
}

// Router is the guards and exceptions of one moment.
type Router interface {
	// Route returns the guards that a webhook runs for a kind, less some that cannot match in the namespace.
	// It fails if the webhook must not be called for the kind.
	Route(webhook Webhook, kind schema.GroupVersionKind, namespace string) ([]*Guard, error)
	Exceptions() []v1alpha1.PolicyException
	Writers() []facts.Writer
}

// ErrNotLoaded says that there is no Router yet.
var ErrNotLoaded = errors.New("this replica has not loaded the policies yet")

// Admission does the webhooks' work.
type Admission struct {
	Pipeline Pipeline
	// Cache answers the validating webhooks in place of the Pipeline's own source.
	Cache *facts.Cache
	// Router returns the current one, or ErrNotLoaded.
	Router func() (Router, error)
	// InUse, if set, judges what WebhookInUse is called for.
	InUse *Guard
	// KindOf names the kind of a resource, for requests on its scale.
	KindOf func(context.Context, schema.GroupVersionResource) (schema.GroupVersionKind, error)
	// OnRefusal is told of each refusal that was no dry-run. It must not block.
	OnRefusal func(object *unstructured.Unstructured, user string, errs finding.List)
	// Key makes the stamps of converged kinds.
	Key keyring.Key
	// Validated reports whether the API server calls WebhookValidate for a kind. A stamp means nothing otherwise.
	Validated func(ctx context.Context, kind schema.GroupVersionKind) bool
}

// Verdict is a webhook's answer.
type Verdict struct {
	// Judged is false if no rule was run. The object is then admitted, with the patch and any warnings.
	Judged   bool
	Findings finding.List
	Patch    []jsonpatch.Operation
}

// Admit answers a request that has the guards of webhook.
func (a *Admission) Admit(ctx context.Context, webhook Webhook, request Request) (Verdict, error) {
	switch {
	case webhook == WebhookMutate:
		return a.mutate(ctx, request)
	case webhook == WebhookPolicyDefaults:
		return a.setPolicyDefaults(ctx, request)
	case webhook == WebhookInUse && a.InUse != nil:
		request.Guards = []*Guard{a.InUse}
	}
	return a.validate(ctx, request)
}

// validate judges an object that has been through the mutating webhooks.
func (a *Admission) validate(ctx context.Context, request Request) (Verdict, error) {
	request.Mutated = true
	if slices.ContainsFunc(request.Guards, readsOnlySpec) {
		request.Class = classify(a.Key, request.Guards, request.Object, request.OldObject)
	}
	if request.Class == SpecUnchanged {
		request.Guards = slices.DeleteFunc(slices.Clone(request.Guards), readsOnlySpec)
	}
	if len(request.Guards) == 0 {
		return Verdict{}, nil
	}
	findings, err := a.judgeFromCache(ctx, request)
	a.grantPrivateHints(ctx, request, findings)
	a.suggestNames(ctx, request, findings)
	return Verdict{Judged: true, Findings: findings}, err
}

func readsOnlySpec(g *Guard) bool { return g.Match.SpecOnly }

// judgeFromCache lets the cache admit. If there are findings, the cached facts are read
// live, and only if one of them has changed is the request judged again.
func (a *Admission) judgeFromCache(ctx context.Context, request Request) (finding.List, error) {
	view := a.Cache.View(request.Object.GroupVersionKind().GroupKind())
	request.HasNone = view.HasNone
	p := Pipeline{Facts: view, Rehearsal: a.Pipeline.Rehearsal}
	findings, err := p.Judge(ctx, request)
	wouldRefuse := func(f finding.Finding) bool { return f.Severity == finding.Error || f.Unenforced }
	if err != nil || len(findings) == 0 || view.IsCurrent(ctx, slices.ContainsFunc(findings, wouldRefuse)) {
		return findings, err
	}
	p.Facts = view.Live()
	return p.Judge(ctx, request)
}
