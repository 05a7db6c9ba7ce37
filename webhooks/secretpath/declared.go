package secretpath

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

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

// pair is the webhooks of the two configurations of one name.
type pair struct {
	validating, mutating []webhookconfig.Webhook
}

func (w pair) all() []webhookconfig.Webhook { return slices.Concat(w.validating, w.mutating) }

// read returns the cache's own. An absent configuration has none.
func (p *Paths) read(ctx context.Context, name string) (pair, error) {
	both := webhookconfig.Pair(name)
	for _, configuration := range both {
		err := p.cache.Get(ctx, client.ObjectKey{Name: name}, configuration, client.UnsafeDisableDeepCopy)
		if client.IgnoreNotFound(err) != nil {
			return pair{}, err
		}
	}
	return pair{webhookconfig.Webhooks(both[0]), webhookconfig.Webhooks(both[1])}, nil
}

func named(all []webhookconfig.Webhook, name string) (webhookconfig.Webhook, bool) {
	i := slices.IndexFunc(all, func(w webhookconfig.Webhook) bool { return w.Name == name })
	if i < 0 {
		return webhookconfig.Webhook{}, false
	}
	return all[i], true
}

// Validates reports whether the API server calls a validating webhook of the chart, or its copy.
// An admin may have removed them in an outage.
func (p *Paths) Validates(ctx context.Context, name string) bool {
	declared, declaredErr := p.read(ctx, p.Declared)
	published, publishedErr := p.read(ctx, p.Published)
	original, isDeclared := named(declared.validating, name)
	_, isPublished := named(published.validating, name)
	return declaredErr == nil && publishedErr == nil && isDeclared && (isPublished || !isSuperseded(original))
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
	declared, declaredErr := p.read(ctx, p.Declared)
	published, publishedErr := p.read(ctx, p.Published)
	check := func(originals, copies []webhookconfig.Webhook) error {
		for _, original := range originals {
			copied, found := named(copies, original.Name)
			if !found || !isSuperseded(original) || !bytes.Equal(copied.ClientConfig.CABundle, original.ClientConfig.CABundle) {
				return fmt.Errorf("the leader has not published the webhook %s yet; its log says why", original.Name)
			}
		}
		return nil
	}
	return errors.Join(
		declaredErr, publishedErr,
		check(declared.validating, published.validating), check(declared.mutating, published.mutating),
	)
}
