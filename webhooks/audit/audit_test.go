package audit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"

	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

const patience = "1m"

// widgets has every object that it is asked for.
type widgets struct {
	facts.Source

	reads atomic.Int32
}

func (w *widgets) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	w.reads.Add(1)
	metadata := map[string]any{"namespace": need.Namespace, "name": need.Name, "resourceVersion": "1"}
	object := map[string]any{"apiVersion": need.APIVersion, "kind": need.Kind, "metadata": metadata}
	return &contract.Objects{Items: []map[string]any{object}}, nil
}

type fixture struct {
	*Auditor

	t       testing.TB
	client  *fake.FakeMetadataClient
	widgets *widgets
}

func newFixture(tb testing.TB, count int) fixture {
	tb.Helper()
	var objects []runtime.Object
	for i := range count {
		objects = append(objects, informerstest.Widget("shop", fmt.Sprintf("w%05d", i), "1"))
	}
	pool, client := informerstest.NewPool(tb, objects...)
	source := &widgets{}
	a := newAuditor(Options{
		Interval: time.Hour, EventDelay: time.Hour, Live: source, Facts: facts.NewCache(source, nil, nil), Informers: pool,
	})
	tb.Cleanup(a.stop)
	return fixture{a, tb, client, source}
}

// finder returns a policy that finds count faults in every object.
func finder(tb testing.TB, name string, count int) *pipeline.Guard {
	tb.Helper()
	module := fmt.Sprintf(`package p
deny.a contains {"path": ["a", i], "message": "m"} if { some i in numbers.range(0, %d); i > 0 }`, count)
	policy, err := engine.Compile(engine.Source{Modules: map[string]string{"p.rego": module}, Data: map[string]any{}})
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return &pipeline.Guard{
		Name:  name,
		Match: pipeline.Match{Kind: informerstest.Kind},
		Rules: pipeline.Rego(policy),
		Mode:  pipeline.PolicyMode(pipeline.Audit),
	}
}

func (f fixture) update(guards ...*pipeline.Guard) {
	target := pipeline.Target{Resource: informerstest.Resource, Guards: guards}
	f.Update(pipeline.Scope{Targets: map[schema.GroupVersionKind]pipeline.Target{informerstest.Kind: target}})
}

func (f fixture) awaitSync() {
	listing := func() bool { return f.index.State().Kinds[informerstest.Kind].Listing }
	NewWithT(f.t).Eventually(listing, patience).Should(BeFalse())
	f.poll()
}

func (f fixture) work(tasks int) {
	for range tasks {
		task, _ := f.index.Queue.Get()
		_, _ = f.index.Reconcile(f.t.Context(), task)
		f.index.Queue.Done(task)
	}
	f.poll()
}

func (f fixture) report(old openreports.Report) openreports.Report {
	l, ok := f.listing("shop", &old)
	NewWithT(f.t).Expect(ok).To(BeTrue())
	return openreports.Report{Summary: l.summary(), Results: l.results}
}

func TestOnlyAChangedPolicyJudgesAgainAndARemovedOneLeavesNothing(t *testing.T) {
	g, f, a, b := NewWithT(t), newFixture(t, 3), finder(t, "a", 1), finder(t, "b", 2)
	f.update(a)
	f.awaitSync()
	f.work(3)
	f.update(a, b)
	g.Expect(f.index.Queue.Len()).To(Equal(3))
	f.work(3)
	g.Expect(f.widgets.reads.Load()).To(BeEquivalentTo(3))
	old := f.report(openreports.Report{})
	g.Expect(old.Summary.Fail).To(Equal(9))

	f.update(b)
	g.Expect(f.report(old).Results).To(And(HaveLen(6), HaveEach(HaveField("Policy", "b"))))
	f.Update(pipeline.Scope{})
	g.Expect(f.report(old)).To(BeZero())
	g.Expect(f.results.bySeries).To(BeEmpty())
}

func TestAPolicyWithManyViolationsHidesNoOtherAndARestartChangesNoReport(t *testing.T) {
	g, guards := NewWithT(t), []*pipeline.Guard{finder(t, "many", 200), finder(t, "one", 1)}
	const objects = 5
	start := func() fixture {
		f := newFixture(t, objects)
		f.update(guards...)
		f.awaitSync()
		return f
	}
	before := start()
	before.work(2 * objects)
	old := before.report(openreports.Report{})
	g.Expect(old.Summary.Fail).To(Equal(201 * objects))
	var ofOne []openreports.ReportResult
	g.Expect(old.Results).To(And(HaveLen(maxResults), ContainElement(HaveField("Policy", "one"), &ofOne)))
	g.Expect(ofOne).To(HaveLen(objects))

	after := start()
	for range 2 * objects {
		g.Expect(after.report(old)).To(Equal(old))
		after.work(1)
	}
	g.Expect(after.report(old)).To(Equal(old))
	g.Expect(after.provisional).To(BeEmpty())
}

func TestAKindThatCannotBeListedKeepsItsResultsAndFailsOnlyItsPolicies(t *testing.T) {
	g, guard, before := NewWithT(t), finder(t, "a", 1), newFixture(t, 1)
	before.update(guard)
	before.awaitSync()
	before.work(1)
	old := before.report(openreports.Report{})

	f := newFixture(t, 1)
	f.client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		return true, nil, errors.New("conversion failed")
	})
	f.update(guard)
	g.Eventually(func() string {
		f.poll()
		return f.Status("a").Failure
	}, patience).Should(And(HavePrefix("listing widgets.example.com"), HaveSuffix("conversion failed")))
	g.Expect(f.Status("other").Failure).To(BeEmpty())
	g.Expect(f.report(old)).To(Equal(old))
}

// This one is for the race detector.
func TestPoliciesMayChangeWhileReportsAreMade(t *testing.T) {
	f, guard := newFixture(t, 10), finder(t, "a", 1)
	f.update(guard)
	var all sync.WaitGroup
	for _, step := range []func(){
		func() { f.Update(pipeline.Scope{}) }, func() { f.update(guard) }, f.poll,
		func() { f.report(openreports.Report{}) },
	} {
		all.Go(func() {
			for range 200 {
				step()
			}
		})
	}
	all.Wait()
	f.update(guard)
	f.awaitSync()
	f.work(f.index.Queue.Len())
	NewWithT(t).Expect(f.report(openreports.Report{}).Results).To(HaveLen(10))
}

func TestAReportThatWaitsForAVerdictIsWrittenAgainWhenThatFindsNothing(t *testing.T) {
	g, before, f := NewWithT(t), newFixture(t, 1), newFixture(t, 1)
	before.update(finder(t, "a", 1))
	before.awaitSync()
	before.work(1)
	old := before.report(openreports.Report{})

	f.update(finder(t, "a", 0))
	f.awaitSync()
	g.Expect(f.report(old)).To(Equal(old))
	g.Expect(f.Status("a")).To(Equal(Status{Counting: true}))
	f.work(1)
	g.Eventually(f.reports.Len, patience).Should(Equal(1))
	g.Expect(f.report(old)).To(BeZero())
	g.Expect(f.Status("a")).To(Equal(Status{Violations: new(0)}))
}

func TestADeletedObjectLosesItsResultsWithoutARead(t *testing.T) {
	g, f, events := NewWithT(t), newFixture(t, 2), watch.NewRaceFreeFake()
	f.client.PrependWatchReactor("*", clienttesting.DefaultWatchReactor(events, nil))
	f.update(finder(t, "a", 1))
	f.awaitSync()
	f.work(2)
	events.Delete(informerstest.Widget("shop", "w00000", "2"))
	g.Eventually(f.report, patience).WithArguments(openreports.Report{}).Should(HaveField("Results", HaveLen(1)))
	g.Expect(f.widgets.reads.Load()).To(BeEquivalentTo(2))
}

// The time for each violation must not grow with their number.
func BenchmarkRound(b *testing.B) {
	for _, objects := range []int{500, 5000} {
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			for b.Loop() {
				f := newFixture(b, objects)
				f.update(finder(b, "a", 10))
				f.awaitSync()
				f.work(objects)
				f.report(openreports.Report{})
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*objects*10), "µs/violation")
		})
	}
}

func TestAnUnseenKindKeepsItsResultsAndIsNotCountedAsPassing(t *testing.T) {
	g, f, faulty, sound := NewWithT(t), newFixture(t, 1), finder(t, "faulty", 1), finder(t, "sound", 0)
	f.update(faulty, sound)
	f.awaitSync()
	f.work(2)
	old := f.report(openreports.Report{})
	violations := func() *int {
		status := f.Status("sound")
		g.Expect(status.Counting).To(BeFalse())
		return status.Violations
	}
	g.Expect(violations()).To(HaveValue(BeZero()))

	scope := f.scope
	scope.Unseen = map[schema.GroupVersionKind][]*pipeline.Guard{
		informerstest.Kind.GroupVersion().WithKind("Gadget"): {sound},
	}
	f.Update(scope)
	g.Expect(violations()).To(BeNil())

	f.Update(pipeline.Scope{Unseen: map[schema.GroupVersionKind][]*pipeline.Guard{informerstest.Kind: {faulty}}})
	g.Expect(f.report(old)).To(And(Equal(old), HaveField("Summary.Fail", 1)))
	f.Update(pipeline.Scope{})
	g.Expect(f.report(old)).To(BeZero())
}
