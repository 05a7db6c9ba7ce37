package policysync

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	clientdiscovery "k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllertest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/inuse"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/secretpath"
)

const patience = "1m"

// serveDiscovery stands for an API server that serves Widgets, and has no pods and no Secrets.
func serveDiscovery(w http.ResponseWriter, r *http.Request) {
	answer, found := map[string]string{
		"/api":  `{"versions": ["v1"]}`,
		"/apis": `{}`,
		"/api/v1": `{"resources": [{"name": "pods", "kind": "Pod", "namespaced": true},
			{"name": "secrets", "kind": "Secret", "namespaced": true}]}`,
		"/apis/example.com/v1":            `{"resources": [{"name": "widgets", "kind": "Widget", "namespaced": true}]}`,
		"/api/v1/namespaces/upfront/pods": `{"apiVersion": "v1", "kind": "PodList"}`,
	}[r.URL.Path]
	if !found || r.URL.Query().Has("watch") {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(answer))
}

// silentCache reads the objects of a client, and tells of no change.
type silentCache struct {
	cache.Informers
	client.Reader
}

func (silentCache) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return controllertest.NewFakeInformer(controllertest.Synced), nil
}

// newClient has the chart's webhook configuration, and grants every right.
func newClient(g *WithT) client.Client {
	scheme := runtime.NewScheme()
	g.Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	service := &admissionregistrationv1.ServiceReference{Name: "upfront", Path: new("/validate")}
	chart := &admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "chart", UID: "chart"},
		Webhooks: []admissionregistrationv1.ValidatingWebhook{{
			Name: "policy.upfront.dev", ObjectSelector: &metav1.LabelSelector{},
			ClientConfig: admissionregistrationv1.WebhookClientConfig{Service: service},
		}},
	}
	create := func(ctx context.Context, c client.WithWatch, object client.Object, _ ...client.CreateOption) error {
		if review, isReview := object.(*authorizationv1.SelfSubjectAccessReview); isReview {
			review.Status.Allowed = true
			return nil
		}
		object.SetUID(uuid.NewUUID())
		return c.Create(ctx, object)
	}
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(chart).WithStatusSubresource(&v1alpha1.Policy{}).
		WithReturnManagedFields().WithInterceptorFuncs(interceptor.Funcs{Create: create}).Build()
}

// runSyncer starts a leader, with its paths and an index of what is in use.
func runSyncer(t *testing.T) *Syncer {
	t.Helper()
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(serveDiscovery))
	t.Cleanup(server.Close)
	objects := newClient(g)
	mgr, err := manager.New(&rest.Config{Host: server.URL}, manager.Options{
		Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
		Scheme:    objects.Scheme(),
		NewClient: func(*rest.Config, client.Options) (client.Client, error) { return objects, nil },
		NewCache: func(*rest.Config, cache.Options) (cache.Cache, error) {
			return silentCache{&informertest.FakeInformers{}, objects}, nil
		},
	})
	g.Expect(err).NotTo(HaveOccurred())
	api := clientdiscovery.NewDiscoveryClientForConfigOrDie(mgr.GetConfig()).RESTClient()
	settings := guards.Settings{Namespace: "upfront"}
	s := &Syncer{
		Loader: guards.Loader{Settings: settings, Builtins: settings.OwnKinds()},
		Kinds:  discovery.New(api), Key: keyring.Generate(),
	}
	pool, _ := informerstest.NewPool(t)
	versions, err := facts.NewVersions(t.Context(), mgr.GetCache(), s.Kinds, pool)
	g.Expect(err).NotTo(HaveOccurred())
	live := facts.NewLive(objects, api, s.Kinds, "upfront")
	s.Facts = facts.NewCache(live, versions, nil)
	s.InUse, err = inuse.New(mgr, inuse.Options{Live: live, Facts: s.Facts, Informers: pool})
	g.Expect(err).NotTo(HaveOccurred())
	paths := secretpath.Options{Namespace: "upfront", Declared: "chart", Published: "published", Period: time.Hour}
	s.Paths, err = secretpath.Setup(mgr, paths)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Setup(mgr)).To(Succeed())

	g.Expect(s.Router()).Error().To(MatchError(pipeline.ErrNotLoaded))
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { g.Expect(<-stopped).To(Succeed()) })
	return s
}

func widgetPolicy(name string) *v1alpha1.Policy {
	policy := &v1alpha1.Policy{ObjectMeta: metav1.ObjectMeta{Name: name, Generation: 1}}
	spec := `{mode: enforce, match: {kinds: [{apiVersion: example.com/v1, kind: Widget}]}}`
	utilruntime.Must(yaml.Unmarshal([]byte(spec), &policy.Spec))
	policy.Spec.Modules = map[string]string{"p.rego": "package p\n" + denies}
	return policy
}

// routed returns the names of the guards that judge a Widget.
func (s *Syncer) routed() (names []string, _ error) {
	router, err := s.Router()
	if err != nil {
		return nil, err
	}
	guards, err := router.Route(pipeline.WebhookPolicyEnforce, informerstest.Kind, "shop")
	for _, guard := range guards {
		names = append(names, guard.Name)
	}
	return names, err
}

// reasons returns why each Policy is ready or not.
func (s *Syncer) reasons(ctx context.Context) (map[string]string, error) {
	var policies v1alpha1.PolicyList
	err := s.client.List(ctx, &policies)
	reasons := map[string]string{}
	for _, policy := range policies.Items {
		if ready := meta.FindStatusCondition(policy.Status.Conditions, conditions.Ready); ready != nil {
			reasons[policy.Name] = ready.Reason
		}
	}
	return reasons, err
}

// publishedPaths returns the paths of the validating webhooks.
func (s *Syncer) publishedPaths(ctx context.Context) (paths []string, _ error) {
	var published admissionregistrationv1.ValidatingWebhookConfiguration
	err := s.client.Get(ctx, client.ObjectKey{Name: "published"}, &published)
	for _, webhook := range published.Webhooks {
		paths = append(paths, *webhook.ClientConfig.Service.Path)
	}
	return paths, err
}

func TestAPolicyStaysInForceWhileOthersComeAndGo(t *testing.T) {
	const rounds = 10
	g, ctx, s := NewWithT(t), t.Context(), runSyncer(t)
	lasting := widgetPolicy("lasting")
	g.Expect(s.client.Create(ctx, lasting)).To(Succeed())
	s.wake()
	g.Eventually(s.routed, patience).Should(ConsistOf("lasting"))

	var requests sync.WaitGroup
	serving, stop := context.WithCancel(ctx)
	for range 2 {
		requests.Go(func() {
			for tick := time.Tick(time.Millisecond); serving.Err() == nil; <-tick {
				g.Expect(s.routed()).To(ContainElement("lasting"))
				s.noteIncident(lasting, engine.ErrMemoryBudget)
			}
		})
	}
	defer requests.Wait()
	defer stop()
	for round := range rounds {
		passing := widgetPolicy(fmt.Sprint("passing", round))
		g.Expect(s.client.Create(ctx, passing)).To(Succeed())
		s.wake()
		g.Eventually(s.reasons, patience).WithContext(ctx).Should(HaveKeyWithValue(passing.Name, reasonInForce))
		g.Expect(s.routed()).To(ConsistOf("lasting", passing.Name))
		g.Expect(s.client.Delete(ctx, passing)).To(Succeed())
		s.wake()
	}
	g.Eventually(s.routed, patience).Should(ConsistOf("lasting"))
	g.Eventually(s.reasons, patience).WithContext(ctx).Should(Equal(map[string]string{"lasting": reasonOverBudget}))
	g.Expect(s.publishedPaths(ctx)).To(ConsistOf(HavePrefix("/policies/enforce/"), HavePrefix("/validate/")))
}
