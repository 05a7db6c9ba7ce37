// Package policysync keeps the users' policies in force. Every replica loads them, and
// indexes what their objects use; the leader also publishes the webhooks, the policies' audit and their status.
package policysync

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/contention"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/webhooks/audit"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/inuse"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/secretpath"
)

// recheckMissing is how often a missing grant or kind is looked for, since RBAC and aggregated APIs are not watched.
const recheckMissing = 5 * time.Second

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Syncer is the one controller of all policies and exceptions.
type Syncer struct {
	Loader guards.Loader
	Facts  *facts.Cache
	Kinds  *discovery.Cache
	Key    keyring.Key
	Paths  *secretpath.Paths
	// Auditor is nil if the audit is off.
	Auditor *audit.Auditor
	// Users is nil if the guard on Secrets and ConfigMaps in use is off.
	Users *inuse.Index

	client    client.Client
	cache     client.Reader
	elected   <-chan struct{}
	queue     atomic.Pointer[queue]
	current   atomic.Pointer[guards.Set]
	grants    grants
	incidents incidents
	// published is by the kind of configuration.
	published map[string]*publication
	switches  contention.Limiter
}

// Setup adds the controller to mgr.
func (s *Syncer) Setup(mgr manager.Manager) error {
	s.client, s.cache, s.elected = mgr.GetClient(), mgr.GetCache(), mgr.Elected()
	s.published = map[string]*publication{}
	s.grants, s.Loader.OnError, s.Loader.Expand, s.Loader.Live = grants{client: s.client}, s.noteIncident, s.expand, true
	s.Kinds.Subscribe(func(string) { s.wake() })
	s.Paths.OnChange = s.wake
	if s.Auditor != nil {
		s.Auditor.OnChange = s.wake
	}

	ctrl, err := controller.New("policies", mgr, controller.Options{
		Reconciler: s, NeedLeaderElection: new(false),
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, recheckMissing),
	})
	if err != nil {
		return err
	}
	errs := []error{ctrl.Watch(source.Func(s.start)), mgr.AddReadyzCheck("policies", func(*http.Request) error {
		_, err := s.Router()
		return err
	})}
	always := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request { return []reconcile.Request{{}} })
	// The first two are cached raw, so that one that does not decode cannot keep the others out of force.
	for _, object := range []client.Object{
		raw(guards.PolicyKind), raw(guards.ExceptionKind),
		&admissionregistrationv1.MutatingWebhookConfiguration{}, &admissionregistrationv1.ValidatingWebhookConfiguration{},
	} {
		errs = append(errs, ctrl.Watch(source.Kind(mgr.GetCache(), object, always)))
	}
	return errors.Join(errs...)
}

// start asks for a first pass, and for another when this replica is elected.
func (s *Syncer) start(ctx context.Context, q queue) error {
	s.queue.Store(&q)
	s.wake()
	go func() {
		select {
		case <-s.elected:
			s.wake()
		case <-ctx.Done():
		}
	}()
	return nil
}

func raw(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

func (s *Syncer) wake() { s.wakeAfter(0) }

func (s *Syncer) wakeAfter(delay time.Duration) {
	if q := s.queue.Load(); q != nil {
		(*q).AddAfter(reconcile.Request{}, delay)
	}
}

// Router returns the guards that are in force.
func (s *Syncer) Router() (pipeline.Router, error) {
	if set := s.current.Load(); set != nil {
		return set, nil
	}
	return nil, pipeline.ErrNotLoaded
}

// Reconcile brings everything into line at once, since the webhook rules of all policies stand together.
func (s *Syncer) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	set, err := s.load(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	if slices.ContainsFunc(set.Policies(), func(p *guards.Policy) bool { return p.Undecided != nil }) {
		s.wakeAfter(recheckMissing)
	}
	incidentErr := s.reportIncidents(ctx, set)
	kinds, err := s.discover(ctx, set)
	if err != nil {
		return reconcile.Result{}, err
	}
	scope, err := set.Scope(kinds.resource)
	if err != nil {
		return reconcile.Result{}, err
	}
	if s.Users != nil {
		s.Users.Update(scope)
	}
	select {
	case <-s.elected:
	default:
		return reconcile.Result{RequeueAfter: grantLife}, incidentErr
	}

	signer, known := s.Paths.Signer()
	if !known {
		// The paths ask for a pass once they are.
		return reconcile.Result{}, incidentErr
	}
	// The rules go first: a status says that they are there.
	publishErr := s.publish(ctx, set, kinds, signer)
	if err := s.audit(ctx, scope); err != nil {
		return reconcile.Result{}, err
	}
	complete, err := s.report(ctx, set, kinds, publishErr)
	if err = errors.Join(incidentErr, publishErr, err); err != nil {
		return reconcile.Result{}, err
	}
	if !complete {
		return reconcile.Result{RequeueAfter: recheckMissing}, nil
	}
	return reconcile.Result{RequeueAfter: grantLife}, nil
}

// load puts the stored policies and exceptions in force.
func (s *Syncer) load(ctx context.Context) (*guards.Set, error) {
	var objects []*unstructured.Unstructured
	for _, kind := range []schema.GroupVersionKind{guards.PolicyKind, guards.ExceptionKind} {
		var stored unstructured.UnstructuredList
		stored.SetGroupVersionKind(kind)
		if err := s.cache.List(ctx, &stored, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		for i := range stored.Items {
			objects = append(objects, &stored.Items[i])
		}
	}
	set, undecodable := s.Loader.Load(ctx, objects, s.Facts.View(guards.PolicyKind.GroupKind()))
	for object, err := range undecodable {
		log.FromContext(ctx).Error(err, "Passing over an object that does not decode", "kind", object.GetKind(), "name", object.GetName())
	}
	if before := s.current.Swap(set); before != nil {
		for _, kind := range before.KindsWithGuardsNotIn(set) {
			// The watches for a policy's facts must not outlive it.
			s.Facts.Forget(kind.GroupKind())
		}
	}
	return set, nil
}
