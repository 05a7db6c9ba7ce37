package inuse

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata/fake"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

const patience = "1m"

// widgets has every Widget that it is asked for, but fails to read those whose names are among broken.
type widgets struct {
	facts.Source

	broken sync.Map
}

func (w *widgets) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	if _, broken := w.broken.Load(need.Name); broken {
		return nil, errors.New("etcd is down")
	}
	metadata := map[string]any{"namespace": need.Namespace, "name": need.Name}
	return &contract.Objects{Items: []map[string]any{{"apiVersion": need.APIVersion, "kind": need.Kind, "metadata": metadata}}}, nil
}

type fixture struct {
	*Index
	*WithT

	t       *testing.T
	client  *fake.FakeMetadataClient
	widgets *widgets
	// guard has every Widget need the Secret shop/db.
	guard *pipeline.Guard
}

func newFixture(t *testing.T, stored ...runtime.Object) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), t: t, widgets: &widgets{}}
	options := Options{Objects: f.widgets, Facts: func(schema.GroupKind, time.Time) facts.Source { return f.widgets }}
	options.Informers, f.client = informerstest.NewPool(t, stored...)
	f.Index = newIndex(options)
	t.Cleanup(func() { f.Update(pipeline.Scope{}) })

	policy, err := engine.Compile(engine.Source{Data: map[string]any{}, Modules: map[string]string{"p.rego": `package p
needs.secrets.db := {"namespace": "shop", "name": "db"}
deny.a contains {"path": ["spec"], "message": "m"} if input.facts.secrets.db.exists == false`}})
	f.Expect(err).NotTo(HaveOccurred())
	f.guard = pipeline.NewPolicyGuard("p", pipeline.Match{Kind: informerstest.Kind}, pipeline.Rego(policy), pipeline.Enforce)
	f.guard.ReadsKeys = true
	return f
}

func (f *fixture) update() {
	target := pipeline.Target{Resource: informerstest.Resource, Guards: []*pipeline.Guard{f.guard}}
	f.Update(pipeline.Scope{Targets: map[schema.GroupVersionKind]pipeline.Target{informerstest.Kind: target}})
}

func (f *fixture) sync() {
	f.update()
	f.Eventually(f.gaps, patience).WithArguments("shop").Should(BeEmpty())
}

func (f *fixture) work(users int) {
	for range users {
		user, _ := f.queue.Get()
		_, _ = f.reconcile(f.t.Context(), user)
		f.queue.Done(user)
	}
}

// deletion returns the impact of deleting shop/db.
func (f *fixture) deletion() impact {
	secret := &unstructured.Unstructured{}
	secret.SetGroupVersionKind(contract.SecretKind)
	secret.SetNamespace("shop")
	secret.SetName("db")
	found, err := f.impactOf(f.t.Context(), newChange(secret, nil))
	f.Expect(err).NotTo(HaveOccurred())
	return found
}

func (f *fixture) failLists(err error) {
	f.client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, err })
}

func TestNothingIsKnownBeforeTheScopeIsSet(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.deletion().Gaps).To(ConsistOf(HaveField("Cause", starting)))
	f.Update(pipeline.Scope{})
	f.Expect(f.deletion()).To(BeZero())
}

func TestAKindIsAGapUntilItIsListed(t *testing.T) {
	f, listing := newFixture(t, informerstest.Widget("shop", "a", "1")), make(chan struct{})
	f.client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		<-listing
		return false, nil, nil
	})
	f.update()
	f.Expect(f.deletion().Gaps).To(ConsistOf(HaveField("Subject", "widgets.example.com")))
	close(listing)
	f.Eventually(f.deletion, patience).Should(And(HaveField("Gaps", BeEmpty()), HaveField("Breakages", HaveLen(1))))
}

func TestAKindThatCannotBeListedIsAGapWhereItIsJudged(t *testing.T) {
	resource := informerstest.Resource.GroupResource()
	for why, err := range map[cause]error{
		forbidden: apierrors.NewForbidden(resource, "", errors.New("no role")), unwatched: errors.New("conversion failed"),
	} {
		t.Run(string(why), func(t *testing.T) {
			f := newFixture(t)
			f.failLists(err)
			f.guard.Match.InNamespaces = []string{"shop"}
			f.update()
			f.Eventually(f.deletion, patience).Should(HaveField("Gaps", ConsistOf(gap{"widgets.example.com", why})))
			f.Expect(f.gaps("other")).To(BeEmpty())
		})
	}
}

func TestAKindThatHasGoneIsNoGap(t *testing.T) {
	f := newFixture(t)
	f.failLists(apierrors.NewNotFound(informerstest.Resource.GroupResource(), ""))
	f.sync()
}

func TestAKindWhoseDiscoveryFailedIsAGapIfItReadsKeys(t *testing.T) {
	f := newFixture(t)
	f.Update(pipeline.Scope{Unseen: map[schema.GroupVersionKind][]*pipeline.Guard{informerstest.Kind: {f.guard}}})
	f.Expect(f.deletion().Gaps).To(ConsistOf(gap{"Widget.example.com objects", undiscovered}))
	f.guard.ReadsKeys = false
	f.Expect(f.deletion()).To(BeZero())
}

func TestAUserThatCannotBeReadIsAGapAndHidesNoOther(t *testing.T) {
	f := newFixture(t, informerstest.Widget("shop", "a", "1"), informerstest.Widget("other", "b", "1"))
	f.widgets.broken.Store("b", true)
	f.sync()
	f.work(2)
	f.Expect(f.deletion()).To(And(HaveField("Breakages", HaveLen(1)), HaveField("Gaps", ConsistOf(gap{"Widget.example.com objects", unjudged}))))
	// It counts before the index has tried again.
	f.widgets.broken.Clear()
	f.Expect(f.deletion()).To(And(HaveField("Breakages", HaveLen(2)), HaveField("Gaps", BeEmpty())))
}

func TestALongBacklogIsCountedWhereItMayMatter(t *testing.T) {
	var stored []runtime.Object
	for i := range maxPending + 1 {
		stored = append(stored, informerstest.Widget("other", fmt.Sprint("w", i), "1"))
	}
	f := newFixture(t, stored...)
	f.guard.Origin = pipeline.Catalog
	f.sync()
	f.Expect(f.deletion()).To(Equal(impact{Unchecked: len(stored)}))
	f.work(len(stored))
	f.Expect(f.pending).To(BeEmpty())
}

func TestABacklogOfWorkloadsMattersElsewhereOnlyUnderAPolicy(t *testing.T) {
	deployment := reference{schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}, cache.NewObjectName("other", "web")}
	for origin, near := range map[pipeline.Origin]int{pipeline.UserPolicy: 1, pipeline.Catalog: 0} {
		pending := backlog{}
		pending.add(deployment, mayReachOut(deployment.kind, []*pipeline.Guard{{Origin: origin}}))
		few, _ := pending.near("shop")
		NewWithT(t).Expect(few).To(HaveLen(near))
	}
}

// A manager stops when its Lease is lost, and the webhooks go on answering.
func TestUsersAreStillJudgedAfterTheManagerHasStopped(t *testing.T) {
	f, events := newFixture(t, informerstest.Widget("shop", "early", "1")), apiwatch.NewRaceFreeFake()
	f.client.PrependWatchReactor("*", clienttesting.DefaultWatchReactor(events, nil))
	// Nothing in it calls an API server.
	mgr, err := manager.New(&rest.Config{}, manager.Options{
		Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	f.Expect(err).NotTo(HaveOccurred())
	f.Index, err = New(mgr, f.Options)
	f.Expect(err).NotTo(HaveOccurred())
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(ctx) }()
	f.sync()
	f.Eventually(func() []reference {
		return f.uses.ReadersOf(reference{contract.SecretKind, cache.NewObjectName("shop", "db")})
	}, patience).Should(HaveLen(1))
	stop()
	f.Expect(<-stopped).To(Succeed())

	events.Add(informerstest.Widget("shop", "late", "2"))
	f.Eventually(f.deletion, patience).Should(And(HaveField("Breakages", HaveLen(2)), HaveField("Gaps", BeEmpty())))
}
