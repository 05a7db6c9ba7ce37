package secretpath

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/webhookconfig"
)

// The chart's webhooks have plain paths, which a GitOps tool would put back, and without which the last release
// could not be upgraded under load. So the leader publishes a copy of each, and switches the original off by its
// object selector, which the chart leaves unset. Whoever gives an object this label only has the call fail.
const supersededLabel = "upfront.dev/superseded-by-upfront-policies"

func isSwitch(r metav1.LabelSelectorRequirement) bool { return r.Key == supersededLabel }

func isSuperseded(w webhookconfig.Webhook) bool {
	return slices.ContainsFunc(w.ObjectSelector.MatchExpressions, isSwitch)
}

// SetSuperseded switches the webhooks of a chart's configuration off or on, and reports whether it changed any.
func SetSuperseded(declared client.Object, superseded bool) (changed bool) {
	for _, webhook := range webhookconfig.Webhooks(declared) {
		if isSuperseded(webhook) == superseded {
			continue
		}
		changed = true
		requirements := slices.DeleteFunc(webhook.ObjectSelector.MatchExpressions, isSwitch)
		if superseded {
			requirements = append(requirements, metav1.LabelSelectorRequirement{
				Key: supersededLabel, Operator: metav1.LabelSelectorOpExists,
			})
		}
		webhook.ObjectSelector.MatchExpressions = requirements
	}
	return changed
}

// webhookID tells apart the webhooks of the two configurations of one name.
type webhookID struct {
	name     string
	mutating bool
}

// read returns the cache's own webhooks. An absent configuration has none.
func (p *Paths) read(ctx context.Context) (declared, published map[webhookID]webhookconfig.Webhook, err error) {
	byID := func(name string) map[webhookID]webhookconfig.Webhook {
		all := map[webhookID]webhookconfig.Webhook{}
		for _, configuration := range webhookconfig.Pair(name) {
			getErr := p.cache.Get(ctx, client.ObjectKey{Name: name}, configuration, client.UnsafeDisableDeepCopy)
			err = errors.Join(err, client.IgnoreNotFound(getErr))
			_, mutating := configuration.(*admissionregistrationv1.MutatingWebhookConfiguration)
			for _, webhook := range webhookconfig.Webhooks(configuration) {
				all[webhookID{webhook.Name, mutating}] = webhook
			}
		}
		return all
	}
	declared, published = byID(p.Declared), byID(p.Published)
	return declared, published, err
}

// Validates reports whether the API server calls a validating webhook of the chart, or its copy.
// An admin may have removed them in an outage.
func (p *Paths) Validates(ctx context.Context, name string) bool {
	declared, published, err := p.read(ctx)
	original, isDeclared := declared[webhookID{name: name}]
	_, isPublished := published[webhookID{name: name}]
	return err == nil && isDeclared && (isPublished || !isSuperseded(original))
}

// ready holds a new replica back until the API server calls paths that it answers. A later change
// of the configurations would hit all replicas at once, so it does not count.
func (p *Paths) ready(r *http.Request) error {
	if p.reachable.Load() {
		return nil
	}
	signer, known := p.Signer()
	if !known {
		return fmt.Errorf("this replica has not got the Secret %s yet; its log says why", p.secretName())
	}
	if !signer.Plain {
		if err := p.checkPublished(r.Context()); err != nil {
			return err
		}
	}
	p.reachable.Store(true)
	return nil
}

func (p *Paths) checkPublished(ctx context.Context) error {
	declared, published, err := p.read(ctx)
	for id, original := range declared {
		copied, found := published[id]
		if !found || !isSuperseded(original) ||
			!bytes.Equal(copied.ClientConfig.CABundle, original.ClientConfig.CABundle) {
			return cmp.Or(err, fmt.Errorf("the leader has not published the webhook %s yet; its log says why", id.name))
		}
	}
	return err
}
