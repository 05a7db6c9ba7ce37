package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

// The reasons for which an object gets no verdict. Each follows a number in the summary.
const (
	beingDeleted   = "being deleted"
	inExempt       = "in an exempt namespace"
	inOff          = "in a namespace labelled " + guards.CatalogLabel + "=" + guards.ModeOff
	inUnreadable   = "in a namespace whose labels you may not read"
	madeOfTemplate = "made of an owner's template"
	unmatched      = "that no policy matches"
)

// whyUnmatched returns the reason for an object that no guard selects, and whose namespace says nothing.
func whyUnmatched(object *stored.Object, labelsKnown bool) string {
	maker := owners.MakerOf(object)
	switch {
	case slices.ContainsFunc(object.Guards, func(g *pipeline.Guard) bool { return g.Match.Skips(maker) }):
		return madeOfTemplate
	case !labelsKnown:
		return inUnreadable
	}
	return unmatched
}

// exclusion returns inExempt or inOff if a namespace keeps some of guards away, and otherwise "".
func (r *run) exclusion(ctx context.Context, namespace string, applying []*pipeline.Guard) (string, error) {
	mayBeExempt := func(g *pipeline.Guard) bool { return g.Mode.Webhook != pipeline.WebhookValidate }
	if namespace == "" || !slices.ContainsFunc(applying, mayBeExempt) {
		return "", nil
	}
	if slices.Contains(r.Policies.Settings.Exempt(), namespace) {
		return inExempt, nil
	}
	if !slices.ContainsFunc(applying, func(g *pipeline.Guard) bool { return g.Mode.Webhook.ServesCatalog() }) {
		return "", nil
	}
	found, err := facts.Get(ctx, r.source, contract.ObjectNeed(contract.NamespaceKind, "", namespace))
	if found != nil && found.GetLabels()[guards.CatalogLabel] == guards.ModeOff {
		return inOff, nil
	}
	return "", err
}

// noteExclusions names the namespaces, since another guard may have judged and admitted every object in them.
func (r *run) noteExclusions() {
	note := func(reason, text string) {
		if names := sets.List(r.exclusions[reason]); len(names) > 0 {
			r.result.Notes = append(r.result.Notes, fmt.Sprintf("upfront: %s: %s", text, strings.Join(names, ", ")))
		}
	}
	note(inExempt, "policies and the catalog passed over the exempt namespaces")
	note(inOff, "the catalog passed over the namespaces labelled "+guards.CatalogLabel+"="+guards.ModeOff)
}
