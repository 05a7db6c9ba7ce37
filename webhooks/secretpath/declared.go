package secretpath

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/singleton"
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

// Replicas before v0.3.0 answer only plain paths. Their pods are those of the Service without the chart's label.
const (
	plainPods   = "app.kubernetes.io/name=upfront,!upfront.dev/secret-paths"
	runningPods = "status.phase!=Failed,status.phase!=Succeeded"
)

// watchPlainReplicas has a cache of its own, since upfront may have no right to the pods of other namespaces.
func (p *Paths) watchPlainReplicas(mgr manager.Manager, controller *singleton.Controller) error {
	selector, err := labels.Parse(plainPods)
	if err != nil {
		return err
	}
	own, err := cluster.New(mgr.GetConfig(), func(options *cluster.Options) {
		options.HTTPClient = mgr.GetHTTPClient()
		options.Cache = cache.Options{
			DefaultNamespaces:    map[string]cache.Config{p.Namespace: {}},
			DefaultLabelSelector: selector, DefaultFieldSelector: fields.ParseSelectorOrDie(runningPods),
		}
	})
	if err != nil {
		return err
	}
	p.pods = own.GetCache()
	if err := mgr.Add(own); err != nil {
		return err
	}
	return controller.WatchAll(own.GetCache(), &corev1.Pod{})
}

// plainReplicas reports whether one may be serving, and when that changes with no event, if it does.
func (p *Paths) plainReplicas(ctx context.Context) (serving bool, recheck time.Duration, err error) {
	var pods corev1.PodList
	if err := p.pods.List(ctx, &pods); err != nil {
		return false, 0, err
	}
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			return true, 0, nil
		}
		// A pod on a lost node stays long past the end of its grace period.
		recheck = max(recheck, pod.DeletionTimestamp.Sub(p.clock.Now()))
	}
	return recheck > 0, recheck, nil
}
