package serve

import (
	"context"
	"errors"
	"fmt"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/serve/keysecret"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/audit"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/inuse"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/policysync"
	"upfront.dev/upfront/webhooks/secretpath"
)

// addAdmission returns what answers the webhooks, and adds the controllers of the kinds, of policies and of the audit.
func addAdmission(
	ctx context.Context, mgr *discovery.Manager, paths *secretpath.Paths, options Options,
) (*pipeline.Admission, error) {
	reads, err := newReaders(ctx, mgr)
	if err != nil {
		return nil, err
	}
	live := reads.live.Client
	if err := installOwnCRDs(ctx, live, options); err != nil {
		return nil, err
	}
	key, err := keysecret.Setup(ctx, mgr, live, client.ObjectKey{Namespace: options.Namespace, Name: name})
	if err != nil {
		return nil, err
	}
	settings := guards.Settings{
		Kinds: builtin.Guards(), ClusterKinds: options.PolicyClusterKinds, Catalog: options.Catalog,
		Namespace: options.Namespace, ExemptNamespaces: options.ExemptNamespaces, Print: mgr.GetLogger().V(1).Enabled(),
	}
	settings.Catalog.Labelled = true
	builtins, err := kinds{mgr, live, key, options}.add(ctx)
	if err != nil {
		return nil, err
	}
	builtins = append(builtins, settings.OwnKinds()...)
	// This is quick, since their plans and schemas are read only when an object comes.
	for _, kind := range builtins {
		if _, err := kind.Guard(); err != nil {
			return nil, fmt.Errorf("setting up %s: %w", kind.Kind.Kind, err)
		}
	}

	entries, err := settings.CatalogKinds()
	if err != nil {
		return nil, err
	}

	policies := &policysync.Syncer{
		Loader: guards.Loader{Settings: settings, Builtins: append(builtins, entries...)},
		Facts:  reads.cache, Kinds: mgr.Kinds, Key: key, Paths: paths,
	}
	admission := &pipeline.Admission{
		Pipeline: pipeline.Pipeline{Facts: reads.live, Rehearsal: live}, Cache: reads.cache,
		Router: policies.Router, Key: key,
		Validated: func(ctx context.Context, kind schema.GroupVersionKind) bool {
			return paths.Validates(ctx, strings.ToLower(kind.Kind)+".upfront.dev")
		},
		KindOf: mgr.Kinds.KindOf, OnRefusal: newRefusalEvents(mgr.GetEventRecorder(name)).record,
	}
	if options.AuditInterval > 0 {
		policies.Auditor, err = audit.New(mgr, audit.Options{
			Interval: options.AuditInterval, EventDelay: options.AuditEventDelay, Key: key, Client: live,
			Live: reads.live, Facts: reads.cache, Informers: reads.informers, Kinds: mgr.Kinds,
		})
		if err != nil {
			return nil, err
		}
	}
	admission.InUse, err = settings.InUseGuard(func(policy *engine.Policy) (_ pipeline.Rules, err error) {
		policies.InUse, err = inuse.New(mgr, inuse.Options{
			Live: reads.live, Facts: reads.cache, Informers: reads.informers, Key: key,
		})
		return policies.InUse.Rules(policy), err
	})
	if err != nil {
		return nil, err
	}
	return admission, policies.Setup(mgr)
}

// readers are how admission and the audit read the cluster.
type readers struct {
	live      *facts.Live
	cache     *facts.Cache
	informers *informers.Pool
}

func newReaders(ctx context.Context, mgr *discovery.Manager) (*readers, error) {
	config, httpClient := mgr.GetConfig(), mgr.GetHTTPClient()
	options := client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: httpClient}
	uncached, err := client.New(config, options)
	if err != nil {
		return nil, err
	}
	api, err := clientdiscovery.NewDiscoveryClientForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	objects, err := metadata.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	var self authenticationv1.SelfSubjectReview
	if err := uncached.Create(ctx, &self); err != nil {
		return nil, fmt.Errorf("asking the API server who upfront is: %w", err)
	}
	live := facts.NewLive(uncached, api.RESTClient(), mgr.Kinds, self.Status.UserInfo.Username)
	pool := informers.NewPool(objects)
	pool.Whole, err = dynamic.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	versions, err := facts.NewVersions(ctx, mgr.GetCache(), mgr.Kinds, pool)
	all, catalogErr := catalog.Load()
	if err := errors.Join(err, catalogErr); err != nil {
		return nil, err
	}
	return &readers{live, facts.NewCache(live, versions, all.Projections()), pool}, nil
}
