package inuse

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

const patience = "1m"

// widgets has every Widget that it is asked for, but fails to read those whose names are among broken.
type widgets struct {
	facts.Source

	broken sync.Map
	// lists counts the reads of all Widgets, and writer is the metadata of the one that those find.
	lists  atomic.Int32
	writer atomic.Pointer[metav1.PartialObjectMetadata]
}

func (w *widgets) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	if need.Name == "" {
		w.lists.Add(1)
		writer, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w.writer.Load())
		return &contract.Objects{Items: []map[string]any{writer}}, err
	}
	if _, broken := w.broken.Load(need.Name); broken {
		return nil, errors.New("etcd is down")
	}
	metadata := map[string]any{"namespace": need.Namespace, "name": need.Name}
	object := map[string]any{"apiVersion": need.APIVersion, "kind": need.Kind, "metadata": metadata}
	return &contract.Objects{Items: []map[string]any{object}}, nil
}

type fixture struct {
	*Index
	*WithT

	t       *testing.T
	client  *fake.FakeMetadataClient
	widgets *widgets
	// guard has every Widget need the Secret shop/db.
	guard    *pipeline.Guard
	declared []facts.Writer
}

func newFixture(t *testing.T, objects ...runtime.Object) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), t: t, widgets: &widgets{}}
	options := Options{Live: f.widgets}
	options.Informers, f.client = informerstest.NewPool(t, objects...)
	versions, err := facts.NewVersions(
		t.Context(),
		informerstest.SecretCache(),
		informerstest.Discovery(),
		options.Informers,
	)
	f.Expect(err).NotTo(HaveOccurred())
	options.Facts = facts.NewCache(f.widgets, versions, nil)
	f.Index = newIndex(options)
	t.Cleanup(func() { f.Update(pipeline.Scope{}) })

	policy, err := engine.Compile(engine.Source{Data: map[string]any{}, Modules: map[string]string{"p.rego": `package p
needs.secrets.db := {"namespace": "shop", "name": "db"}
deny.a contains {"path": ["spec"], "message": "m"} if {
	input.facts.secrets.db.exists == false
	not input.facts.secrets.db.writers[0]
}`}})
	f.Expect(err).NotTo(HaveOccurred())
	f.guard = &pipeline.Guard{
		Name:  "p",
		Match: pipeline.Match{Kind: informerstest.Kind},
		Rules: pipeline.Rego(policy),
		Mode:  pipeline.PolicyMode(pipeline.Enforce),
	}
	return f
}

func (f *fixture) update() {
	target := pipeline.Target{Resource: informerstest.Resource, Guards: []*pipeline.Guard{f.guard}}
	targets := map[schema.GroupVersionKind]pipeline.Target{informerstest.Kind: target}
	f.Update(pipeline.Scope{Targets: targets, Writers: f.declared})
}

func (f *fixture) sync() {
	f.update()
	f.Eventually(f.gaps, patience).WithArguments("shop").Should(BeEmpty())
}

func (f *fixture) work(tasks int) {
	for range tasks {
		task, _ := f.objects.Queue.Get()
		_, _ = f.objects.Reconcile(f.t.Context(), task)
		f.objects.Queue.Done(task)
	}
}

// run has a manager work on the index until stop is called. Nothing in it calls an API server.
func (f *fixture) run() (stop func()) {
	mgr, err := manager.New(&rest.Config{}, manager.Options{
		Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	f.Expect(err).NotTo(HaveOccurred())
	f.Index, err = New(mgr, f.Options)
	f.Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithCancel(f.t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(ctx) }()
	return func() {
		cancel()
		f.Expect(<-stopped).To(Succeed())
	}
}

// indexed returns the consumers of shop/db that the index has noted.
func (f *fixture) indexed() []stored.Task {
	db := stored.Dependency{Kind: contract.SecretKind.GroupKind(), ObjectName: cache.NewObjectName("shop", "db")}
	return f.objects.ReadersOf(db)
}

// events returns the source of the events of Widgets.
func (f *fixture) events() *apiwatch.RaceFreeFakeWatcher {
	events := apiwatch.NewRaceFreeFake()
	f.client.PrependWatchReactor("*", clienttesting.DefaultWatchReactor(events, nil))
	return events
}

// deletion returns the impact of deleting shop/db.
func (f *fixture) deletion() impact {
	secret := &unstructured.Unstructured{}
	secret.SetGroupVersionKind(contract.SecretKind)
	secret.SetNamespace("shop")
	secret.SetName("db")
	found, err := f.impactOf(f.t.Context(), secret, nil)
	f.Expect(err).NotTo(HaveOccurred())
	return found
}

func (f *fixture) failLists(err error) {
	f.client.PrependReactor(
		"list",
		"*",
		func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, err },
	)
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
	f.guard.Rules = pipeline.Fixed()
	f.Expect(f.deletion()).To(BeZero())
}

func TestAConsumerThatCannotBeReadIsAGapAndHidesNoOther(t *testing.T) {
	f := newFixture(t, informerstest.Widget("shop", "a", "1"), informerstest.Widget("other", "b", "1"))
	f.widgets.broken.Store("b", true)
	f.sync()
	f.work(2)
	f.Expect(f.deletion()).
		To(And(HaveField("Breakages", HaveLen(1)), HaveField("Gaps", ConsistOf(gap{"Widget.example.com objects", unjudged}))))
	// It counts before the index has tried again.
	f.widgets.broken.Clear()
	f.Expect(f.deletion()).To(And(HaveField("Breakages", HaveLen(2)), HaveField("Gaps", BeEmpty())))
}

func TestALongBacklogIsCountedWhereItMayMatter(t *testing.T) {
	var objects []runtime.Object
	for i := range maxPending + 1 {
		objects = append(objects, informerstest.Widget("other", fmt.Sprint("w", i), "1"))
	}
	f := newFixture(t, objects...)
	f.guard.Mode.Webhook = pipeline.WebhookCatalog
	f.sync()
	f.Expect(f.deletion()).To(Equal(impact{Unchecked: len(objects)}))
	f.work(len(objects))
	f.Expect(f.objects.State().Pending).To(BeEmpty())
}

func TestABacklogOfWorkloadsMattersElsewhereOnlyUnderAPolicy(t *testing.T) {
	deployment := stored.Task{
		Kind: schema.GroupVersionKind{
			Group:   "apps",
			Version: "v1",
			Kind:    "Deployment",
		},
		ObjectName: cache.NewObjectName("other", "web"),
	}
	NewWithT(
		t,
	).Expect(mayReachOut(deployment, []*pipeline.Guard{{Mode: pipeline.PolicyMode(pipeline.Enforce)}})).
		To(BeTrue())
	NewWithT(
		t,
	).Expect(mayReachOut(deployment, []*pipeline.Guard{{Mode: pipeline.Mode{Webhook: pipeline.WebhookCatalog}}})).
		To(BeFalse())
}

// A manager stops when its Lease is lost, and the webhooks go on answering.
func TestConsumersAreStillJudgedAfterTheManagerHasStopped(t *testing.T) {
	f := newFixture(t, informerstest.Widget("shop", "early", "1"))
	events, stop := f.events(), f.run()
	f.sync()
	f.Eventually(f.indexed, patience).Should(HaveLen(1))
	stop()

	events.Add(informerstest.Widget("shop", "late", "2"))
	f.Eventually(f.deletion, patience).Should(And(HaveField("Breakages", HaveLen(2)), HaveField("Gaps", BeEmpty())))
}

func TestRepeatedRefusalsListNoWriters(t *testing.T) {
	widget := informerstest.Widget("shop", "a", "1")
	f := newFixture(t, widget)
	f.widgets.writer.Store(widget)
	names := fieldpath.Selection{Steps: []string{"metadata", "labels", "writes"}}
	f.declared = []facts.Writer{{Kind: informerstest.Kind, Writes: "Secret", Names: names}}
	events := f.events()
	f.sync()
	f.work(1)
	for range 10 {
		f.Expect(f.deletion().Breakages).To(HaveLen(1))
	}
	f.Expect(f.widgets.lists.Load()).To(BeEquivalentTo(1))

	writer := informerstest.Widget("shop", "a", "2")
	writer.Labels = map[string]string{"writes": "db"}
	f.widgets.writer.Store(writer)
	events.Modify(writer)
	f.Eventually(f.deletion, patience).Should(BeZero())
	f.Expect(f.widgets.lists.Load()).To(BeEquivalentTo(2))

	f.Update(pipeline.Scope{})
	f.Eventually(events.IsStopped, patience).Should(BeTrue())
}

func TestNoConsumerIsMissedWhileObjectsAndGuardsChange(t *testing.T) {
	const rounds = 20
	f := newFixture(t, informerstest.Widget("shop", "lasting", "1"))
	events := f.events()
	defer f.run()()
	f.sync()
	var all sync.WaitGroup
	for _, step := range []func(round int){
		func(round int) {
			events.Add(informerstest.Widget("shop", fmt.Sprint("new", round), "2"))
			events.Add(informerstest.Widget("shop", "passing", "3"))
			events.Delete(informerstest.Widget("shop", "passing", "4"))
		},
		func(int) {
			f.guard = new(*f.guard)
			f.update()
		},
		func(int) {
			f.Expect(f.deletion().Breakages).To(ContainElement(HaveField("Metadata", HaveKeyWithValue("name", "lasting"))))
		},
	} {
		all.Go(func() {
			for round := range rounds {
				step(round)
			}
		})
	}
	all.Wait()
	f.Eventually(f.indexed, patience).Should(And(HaveLen(rounds+1), Not(ContainElement(HaveField("Name", "passing")))))
	f.Eventually(f.deletion, patience).Should(And(HaveField("Breakages", HaveLen(rounds+1)), HaveField("Gaps", BeEmpty())))

	f.Update(pipeline.Scope{})
	f.Expect(f.indexed()).To(BeEmpty())
}
