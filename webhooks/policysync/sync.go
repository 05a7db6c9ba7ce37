// Package policysync keeps the users' policies in force. Every replica loads them, and
// indexes what their objects use; the leader also publishes the webhooks, the policies' audit and their status.
package policysync

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/contention"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/singleton"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/internal/webhookconfig"
	"upfront.dev/upfront/webhooks/audit"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/inuse"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/secretpath"
)

// recheckMissing is how often a missing grant or kind is looked for, since RBAC and aggregated APIs are not watched.
const recheckMissing = 5 * time.Second

// Syncer is the one controller of all policies and exceptions.
type Syncer struct {
	Loader guards.Loader
	Facts  *facts.Cache
	Kinds  *discovery.Cache
	Key    keyring.Key
	Paths  *secretpath.Paths
	// Auditor is nil if the audit is off.
	Auditor *audit.Auditor
	// InUse is nil if the guard on Secrets and ConfigMaps in use is off.
	InUse *inuse.Index

	client  client.Client
	cache   client.Reader
	elected <-chan struct{}
	wake    func()
	current atomic.Pointer[guards.Set]
	grants  *utilcache.Expiring
	// incidents has an Observation for each that is not reported yet. incidentPass says that a pass is coming.
	incidents    sync.Map
	incidentPass atomic.Bool
	// published is by the kind of configuration.
	published map[string]*publication
	switches  contention.Limiter
	// nextPass is how soon the pass that is running wants another.
	nextPass time.Duration
}

// Setup adds the controller to mgr.
func (s *Syncer) Setup(mgr manager.Manager) error {
	ctrl, err := singleton.New(mgr, "policies", s.sync)
	if err != nil {
		return err
	}
	s.client, s.cache, s.elected = mgr.GetClient(), mgr.GetCache(), mgr.Elected()
	s.wake = ctrl.Wake
	s.grants = utilcache.NewExpiring()
	s.published = map[string]*publication{}
	s.Loader.OnError, s.Loader.Expand, s.Loader.Live = s.noteIncident, s.expand, true
	s.Kinds.Subscribe(func(string) { s.wake() })
	s.Paths.OnChange = s.wake
	if s.Auditor != nil {
		s.Auditor.OnChange = s.wake
	}
	loaded := func(*http.Request) error {
		_, err := s.Router()
		return err
	}
	errs := []error{mgr.AddReadyzCheck("policies", loaded), mgr.Add(manager.RunnableFunc(s.wakeWhenElected))}
	// Policies and exceptions are cached raw, so that one that does not decode cannot keep the others out of force.
	watched := append(webhookconfig.Pair(""), untyped.Object(guards.PolicyKind), untyped.Object(guards.ExceptionKind))
	for _, object := range watched {
		errs = append(errs, ctrl.WatchAll(mgr.GetCache(), object))
	}
	return errors.Join(errs...)
}

func (s *Syncer) wakeWhenElected(ctx context.Context) error {
	select {
	case <-s.elected:
		s.wake()
	case <-ctx.Done():
	}
	return nil
}

func (s *Syncer) repeatWithin(delay time.Duration) { s.nextPass = min(s.nextPass, delay) }

// Router returns the guards that are in force.
func (s *Syncer) Router() (pipeline.Router, error) {
	if set := s.current.Load(); set != nil {
		return set, nil
	}
	return nil, pipeline.ErrNotLoaded
}

// sync brings everything into line at once, since the webhook rules of all policies stand together.
func (s *Syncer) sync(ctx context.Context) (reconcile.Result, error) {
	s.nextPass = grantLife
	set, err := s.load(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	if err := errors.Join(s.reportIncidents(ctx, set), s.putInForce(ctx, set)); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: s.nextPass}, nil
}

func (s *Syncer) putInForce(ctx context.Context, set *guards.Set) error {
	kinds, err := s.discover(ctx, set)
	if err != nil {
		return err
	}
	scope, err := set.Scope(kinds.resource)
	if err != nil {
		return err
	}
	if s.InUse != nil {
		s.InUse.Update(scope)
	}
	select {
	case <-s.elected:
	default:
		return nil
	}
	signer, known := s.Paths.Signer()
	if !known {
		// The paths ask for a pass once they are.
		return nil
	}
	// The rules go first: a status says that they are there.
	publishErr := s.publish(ctx, set, kinds, signer)
	if err := s.updateAudit(ctx, scope); err != nil {
		return err
	}
	return errors.Join(publishErr, s.report(ctx, set, kinds, publishErr))
}

// load puts the stored policies and exceptions in force.
func (s *Syncer) load(ctx context.Context) (*guards.Set, error) {
	var objects []*unstructured.Unstructured
	for _, kind := range []schema.GroupVersionKind{guards.PolicyKind, guards.ExceptionKind} {
		stored, err := untyped.List(ctx, s.cache, kind)
		if err != nil {
			return nil, err
		}
		for i := range stored {
			objects = append(objects, &stored[i])
		}
	}
	set, undecodable := s.Loader.Load(ctx, objects, s.Facts.View(guards.PolicyKind.GroupKind()))
	for object, err := range undecodable {
		logger := log.FromContext(ctx, "kind", object.GetKind(), "name", object.GetName())
		logger.Error(err, "Passing over an object that does not decode")
	}
	if slices.ContainsFunc(set.Policies(), func(p *guards.Policy) bool { return p.Undecided != nil }) {
		s.repeatWithin(recheckMissing)
	}
	if before := s.current.Swap(set); before != nil {
		for _, kind := range before.KindsWithGuardsNotIn(set) {
			// The watches for a policy's facts must not outlive it.
			s.Facts.Forget(kind.GroupKind())
		}
	}
	return set, nil
}

// The chart's webhook for Kubernetes' own kinds has the same time-out and conditions.
const catalogTimeoutSeconds = 5

var catalogConditions = sync.OnceValue(func() []admissionregistrationv1.MatchCondition {
	all, err := catalog.Load()
	// The catalog is part of the binary, and has been loaded if it has a webhook.
	utilruntime.Must(err)
	return all.MatchConditions()
})

// catalogEntries returns the webhooks for the operators' kinds that are served.
func catalogEntries(set *guards.Set, kinds served, settings guards.Settings) []*entry {
	byVersion := map[string]*entry{}
	for _, kind := range set.ServedCatalogKinds(func(kind schema.GroupVersionKind) bool { return kinds[kind].Served() }) {
		if scheme.Scheme.Recognizes(kind) {
			continue
		}
		// A webhook gets each object in one version, so every version has its own.
		if byVersion[kind.Version] == nil {
			byVersion[kind.Version] = &entry{
				name:       kind.Version + ".catalog.upfront.dev",
				Path:       pipeline.WebhookCatalog,
				Namespaces: settings.CatalogNamespaces(),
			}
		}
		byVersion[kind.Version].add(kinds[kind].GroupVersionResource, admissionv1.Create, admissionv1.Update)
	}
	return sortedByName(byVersion)
}

// declared is the chart's webhook configurations. An absent mutating one has no webhooks.
type declared struct {
	validating *admissionregistrationv1.ValidatingWebhookConfiguration
	mutating   *admissionregistrationv1.MutatingWebhookConfiguration
}

func (s *Syncer) readDeclared(ctx context.Context) (declared, error) {
	d := declared{
		&admissionregistrationv1.ValidatingWebhookConfiguration{}, &admissionregistrationv1.MutatingWebhookConfiguration{},
	}
	name := client.ObjectKey{Name: s.Paths.Declared}
	err := errors.Join(s.client.Get(ctx, name, d.validating), client.IgnoreNotFound(s.client.Get(ctx, name, d.mutating)))
	if err != nil {
		return d, fmt.Errorf("reading the chart's webhook configuration: %w", err)
	}
	if len(d.validating.Webhooks) == 0 || d.validating.Webhooks[0].ClientConfig.Service == nil {
		return d, errors.New("the chart's webhook configuration names no Service")
	}
	return d, nil
}

// setSuperseded switches the chart's webhooks off in favour of their copies, or on again.
func (s *Syncer) setSuperseded(ctx context.Context, d declared, superseded bool) error {
	for _, stored := range []client.Object{d.validating, d.mutating} {
		changed := stored.DeepCopyObject().(client.Object)
		if !secretpath.SetSuperseded(changed, superseded) {
			continue
		}
		err := s.switches.Write(fmt.Sprint(stored.GetUID(), superseded), func() (bool, error) {
			return true, s.client.Patch(ctx, changed, client.StrategicMergeFrom(stored, client.MergeFromWithOptimisticLock{}))
		})
		if err != nil {
			return fmt.Errorf("switching the webhooks of the configuration %q: %w", stored.GetName(), err)
		}
	}
	return nil
}
