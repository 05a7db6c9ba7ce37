package facts_test

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

var judged = schema.GroupKind{Kind: "Gadget"}

// widgets is an API server with one Widget. Its watch lags until catchUp is called.
type widgets struct {
	facts.Source

	version, reads atomic.Int64
	catchUp        func()
	whole          *dynamicfake.FakeDynamicClient
	// hold, if set, keeps each read waiting until it is closed.
	hold chan struct{}
}

func (w *widgets) widget() *unstructured.Unstructured {
	widget := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"a": "1", "b": "2", "c": "3"}}}
	widget.SetGroupVersionKind(informerstest.Kind)
	widget.SetNamespace("shop")
	widget.SetName("w")
	widget.SetResourceVersion(fmt.Sprint(w.version.Load()))
	return widget
}

func (w *widgets) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	w.reads.Add(1)
	if w.hold != nil {
		<-w.hold
	}
	return &contract.Objects{Items: []map[string]any{need.Project(w.widget().Object)}}, nil
}

func newCache(t *testing.T, projection ...fieldpath.Pattern) (*facts.Cache, *widgets) {
	t.Helper()
	g, live := NewWithT(t), &widgets{}
	pool, watched := informerstest.NewPool(t, informerstest.Widget("shop", "w", "0"))
	live.whole = dynamicfake.NewSimpleDynamicClient(runtime.NewScheme(), live.widget())
	pool.Whole = live.whole
	live.catchUp = func() {
		widget := informerstest.Widget("shop", "w", fmt.Sprint(live.version.Load()))
		g.Expect(watched.Tracker().Update(informerstest.Resource.GroupVersionResource, widget, "shop")).To(Succeed())
	}
	versions, err := facts.NewVersions(t.Context(), informerstest.SecretCache(), informerstest.Discovery(), pool)
	g.Expect(err).NotTo(HaveOccurred())
	cache := facts.NewCache(
		live,
		versions,
		map[schema.GroupKind][]fieldpath.Pattern{informerstest.Kind.GroupKind(): projection},
	)
	t.Cleanup(func() { cache.Forget(judged) })
	return cache, live
}

func versionIn(t *testing.T, source facts.Source) string {
	t.Helper()
	found, err := source.Objects(t.Context(), contract.ObjectNeed(informerstest.Kind, "shop", "w"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return (&unstructured.Unstructured{Object: found.Items[0]}).GetResourceVersion()
}

func TestAViewKnowsWhenItsAnswerWasBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		cache, live := newCache(t)
		versionIn(t, cache.View(judged))
		time.Sleep(time.Second)

		view := cache.View(judged)
		g.Expect(versionIn(t, view)).To(Equal("0"))
		g.Expect(live.reads.Load()).To(BeEquivalentTo(1), "the second answer is the cache's")
		g.Expect(view.IsCurrent(t.Context(), true)).To(BeTrue())

		live.version.Add(1)
		time.Sleep(time.Second)
		view = cache.View(judged)
		g.Expect(versionIn(t, view)).To(Equal("0"))
		g.Expect(view.IsCurrent(t.Context(), true)).To(BeFalse())
		g.Expect(versionIn(t, view.Live())).To(Equal("1"))
	})
}

func TestAConfirmedAnswerIsNeverOlderThanItsRequest(t *testing.T) {
	cache, live := newCache(t)
	var group sync.WaitGroup
	group.Go(func() {
		// The fake's watch holds 100 events.
		for range 50 {
			live.version.Add(1)
			live.catchUp()
			cache.Forget(judged)
		}
	})
	for range 8 {
		group.Go(func() {
			for range 100 {
				before := live.version.Load()
				view := cache.View(judged)
				version := versionIn(t, view)
				if !view.IsCurrent(t.Context(), true) {
					version = versionIn(t, view.Live())
				}
				NewWithT(t).Expect(strconv.ParseInt(version, 10, 64)).To(BeNumerically(">=", before))
			}
		})
	}
	group.Wait()
}

func TestOneWatchServesEveryProjectionOfAKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		cache, live := newCache(t, fieldpath.Pattern{"spec", "a"}, fieldpath.Pattern{"spec", "b"})
		for range 2 {
			for field, value := range map[string]string{"a": "1", "b": "2"} {
				need := contract.ObjectNeed(informerstest.Kind, "shop", "")
				need.Fields = []fieldpath.Pattern{{"spec", field}}
				found, err := cache.View(judged).Objects(t.Context(), need)
				g.Expect(found.Items, err).To(ConsistOf(HaveKeyWithValue("spec", map[string]any{field: value})))
				time.Sleep(time.Second)
			}
		}
		g.Expect(live.reads.Load()).To(BeNumerically("<=", 1), "only until the watch has its first list")
		g.Expect(live.whole.Actions()).To(HaveLen(2), "one list and one watch")
	})
}

func TestHasNoneAnswersOnlyWhatTakesNoRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		cache, _ := newCache(t)
		in := func(namespace string) contract.ObjectsNeed {
			need := contract.ObjectNeed(informerstest.Kind, namespace, "")
			need.Fields = []fieldpath.Pattern{{"spec", "a"}}
			return need
		}
		hasNone := func(namespace string) bool {
			time.Sleep(time.Second)
			return cache.View(judged).HasNone(t.Context(), in(namespace))
		}
		for range 2 {
			g.Expect(hasNone("other")).To(BeFalse(), "discovery is not known, or out of date")
			g.Expect(hasNone("other")).To(BeFalse(), "HasNone has not renewed it")
			g.Expect(cache.View(judged).Objects(t.Context(), in("other"))).NotTo(BeNil())
			g.Expect(hasNone("other")).To(BeTrue())
			g.Expect(hasNone("shop")).To(BeFalse())
			time.Sleep(time.Hour)
		}
	})
}

func TestWhoWaitsForAnothersReadKeepsItsOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		live := &widgets{hold: make(chan struct{})}
		defer close(live.hold)
		memo := facts.Memoize(live)
		go versionIn(t, memo)
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := memo.Objects(ctx, contract.ObjectNeed(informerstest.Kind, "shop", "w"))
		NewWithT(t).Expect(err).To(MatchError(context.DeadlineExceeded))
	})
}
