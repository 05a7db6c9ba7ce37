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
	return &contract.Objects{Items: []map[string]any{{"apiVersion": need.APIVersion, "kind": need.Kind, "metadata": metadata}}}, nil
}

type fixture struct {
	*Auditor

	t       testing.TB
	client  *fake.FakeMetadataClient
	widgets *widgets
}

func newFixture(tb testing.TB, count int) fixture {
	tb.Helper()
	var stored []runtime.Object
	for i := range count {
		stored = append(stored, informerstest.Widget("shop", fmt.Sprintf("w%05d", i), "1"))
	}
	pool, client := informerstest.NewPool(tb, stored...)
	source := &widgets{}
	recent := func(schema.GroupKind, time.Time) facts.Source { return source }
	a := newAuditor(Options{Interval: time.Hour, Objects: source, Facts: recent, Informers: pool})
	tb.Cleanup(a.stopWatches)
	return fixture{a, tb, client, source}
}

// finder returns a policy that finds count faults in every object.
func finder(tb testing.TB, name string, count int) *pipeline.Guard {
	tb.Helper()
	rule := fmt.Sprintf(`deny.a contains {"path": ["a", i], "message": "m"} if { some i in numbers.range(0, %d); i > 0 }`, count)
	policy, err := engine.Compile(engine.Source{Modules: map[string]string{"p.rego": "package p\n" + rule}, Data: map[string]any{}})
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return pipeline.NewPolicyGuard(name, pipeline.Match{Kind: informerstest.Kind}, pipeline.Rego(policy), pipeline.Audit)
}

func (f fixture) update(guards ...*pipeline.Guard) {
	f.Update(pipeline.Scope{Targets: map[schema.GroupVersionKind]pipeline.Target{informerstest.Kind: {Resource: informerstest.Resource, Guards: guards}}})
}

func (f fixture) awaitSync() {
	NewWithT(f.t).Eventually(f.watches[informerstest.Kind].informer.HasSynced, patience).Should(BeTrue())
	f.pollWatches(time.Now())
}

func (f fixture) work(tasks int) {
	for range tasks {
		t, _ := f.queue.Get()
		_, _ = f.reconcile(f.t.Context(), t)
		f.queue.Done(t)
	}
}

func (f fixture) report(stored openreports.Report) openreports.Report {
	l, ok := f.listing("shop", &stored)
	NewWithT(f.t).Expect(ok).To(BeTrue())
	return openreports.Report{Summary: openreports.ReportSummary{Fail: l.total}, Results: l.results}
}

func TestOnlyAChangedPolicyJudgesAgainAndARemovedOneLeavesNothing(t *testing.T) {
	g, f, a, b := NewWithT(t), newFixture(t, 3), finder(t, "a", 1), finder(t, "b", 2)
	f.update(a)
	f.awaitSync()
	f.work(3)
	f.update(a, b)
	g.Expect(f.queue.Len()).To(Equal(3))
	f.work(3)
	g.Expect(f.widgets.reads.Load()).To(BeEquivalentTo(3))
	stored := f.report(openreports.Report{})
	g.Expect(stored.Summary.Fail).To(Equal(9))

	f.update(b)
	g.Expect(f.report(stored).Results).To(And(HaveLen(6), HaveEach(HaveField("Policy", "b"))))
	f.Update(pipeline.Scope{})
	g.Expect(f.report(stored)).To(BeZero())
	g.Expect(f.results.exported).To(BeEmpty())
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
	stored := before.report(openreports.Report{})
	g.Expect(stored.Summary.Fail).To(Equal(201 * objects))
	var ofOne []openreports.ReportResult
	g.Expect(stored.Results).To(And(HaveLen(maxResults), ContainElement(HaveField("Policy", "one"), &ofOne)))
	g.Expect(ofOne).To(HaveLen(objects))

	after := start()
	for range 2 * objects {
		g.Expect(after.report(stored)).To(Equal(stored))
		after.work(1)
	}
	g.Expect(after.report(stored)).To(Equal(stored))
	g.Expect(after.reporter.provisional).To(BeEmpty())
}

func TestAKindThatCannotBeListedKeepsItsResultsAndFailsOnlyItsPolicies(t *testing.T) {
	g, guard, before := NewWithT(t), finder(t, "a", 1), newFixture(t, 1)
	before.update(guard)
	before.awaitSync()
	before.work(1)
	stored := before.report(openreports.Report{})

	f := newFixture(t, 1)
	f.client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		return true, nil, errors.New("conversion failed")
	})
	f.update(guard)
	g.Eventually(func() string {
		f.pollWatches(time.Now())
		return f.Failure("a")
	}, patience).Should(And(HavePrefix("listing widgets.example.com"), HaveSuffix("conversion failed")))
	g.Expect(f.Failure("other")).To(BeEmpty())
	g.Expect(f.report(stored)).To(Equal(stored))
}

// This one is for the race detector.
func TestPoliciesMayChangeWhileReportsAreMade(t *testing.T) {
	f, guard := newFixture(t, 10), finder(t, "a", 1)
	f.update(guard)
	var all sync.WaitGroup
	for _, step := range []func(){
		func() { f.Update(pipeline.Scope{}) }, func() { f.update(guard) }, func() { f.pollWatches(time.Now()) }, func() { f.report(openreports.Report{}) },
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
	f.work(f.queue.Len())
	NewWithT(t).Expect(f.report(openreports.Report{}).Results).To(HaveLen(10))
}

func TestASlowPolicyGetsFewerTurns(t *testing.T) {
	q, order := newFairQueue(), ""
	for _, policy := range "SSSaaaabbbb" {
		q.Push(task{policy: string(policy)})
	}
	for q.Len() > 0 {
		next := q.Pop()
		if order += next.policy; next.policy == "S" {
			q.charge("S", 2*turn)
		}
	}
	NewWithT(t).Expect(order).To(Equal("SabababSabS"))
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
	stored := f.report(openreports.Report{})
	violations := func() *int {
		count, settled := f.Violations("sound")
		g.Expect(settled).To(BeTrue())
		return count
	}
	g.Expect(violations()).To(HaveValue(BeZero()))

	scope := f.scope
	scope.Unseen = map[schema.GroupVersionKind][]*pipeline.Guard{informerstest.Kind.GroupVersion().WithKind("Gadget"): {sound}}
	f.Update(scope)
	g.Expect(violations()).To(BeNil())

	f.Update(pipeline.Scope{Unseen: map[schema.GroupVersionKind][]*pipeline.Guard{informerstest.Kind: {faulty}}})
	g.Expect(f.report(stored)).To(And(Equal(stored), HaveField("Summary.Fail", 1)))
	f.Update(pipeline.Scope{})
	g.Expect(f.report(stored)).To(BeZero())
}
