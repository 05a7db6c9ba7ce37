package informers_test

import (
	"errors"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/informers/informerstest"
)

const patience = "1m"

func TestHoldersShareAnInformerUntilTheLastLetsGo(t *testing.T) {
	g := NewWithT(t)
	pool, client := informerstest.NewPool(t, informerstest.Widget("shop", "a", "1"))
	events := watch.NewRaceFreeFake()
	client.PrependWatchReactor("*", clienttesting.DefaultWatchReactor(events, nil))
	told := make(chan string, 10)
	first := pool.Acquire(informerstest.Resource, nil)
	second := pool.Acquire(informerstest.Resource, func(name cache.ObjectName) { told <- name.String() })
	g.Eventually(told, patience).Should(Receive(Equal("shop/a")))
	g.Eventually(client.Actions, patience).Should(ConsistOf(HaveField("Verb", "list"), HaveField("Verb", "watch")))

	first.Release()
	first.Release()
	withGeneration := func(name, version string) runtime.Object {
		widget := informerstest.Widget("shop", name, version)
		widget.Generation = 1
		return widget
	}
	events.Add(withGeneration("b", "2"))
	// Only its status has changed.
	events.Modify(withGeneration("b", "3"))
	events.Delete(informerstest.Widget("shop", "a", "4"))
	g.Eventually(told, patience).Should(Receive(Equal("shop/b")))
	g.Eventually(told, patience).Should(Receive(Equal("shop/a")))
	g.Expect(second.List("shop")).To(ConsistOf(HaveField("ResourceVersion", "3")))
	g.Expect(second.List("other")).To(BeEmpty())

	second.Release()
	g.Eventually(events.IsStopped, patience).Should(BeTrue())
}

func TestANamespaceHasSomeObjectUntilItsLastIsGone(t *testing.T) {
	g := NewWithT(t)
	pool, client := informerstest.NewPool(t, informerstest.Widget("shop", "a", "1"))
	events := watch.NewRaceFreeFake()
	client.PrependWatchReactor("*", clienttesting.DefaultWatchReactor(events, nil))
	told := make(chan cache.ObjectName, 10)
	informer := pool.Acquire(informerstest.Resource, func(name cache.ObjectName) { told <- name })
	defer informer.Release()
	hasAnyOnceTold := func() bool {
		g.Eventually(told, patience).Should(Receive())
		return informer.HasAny("shop")
	}
	g.Expect(hasAnyOnceTold()).To(BeTrue())
	g.Expect(informer.HasAny("other")).To(BeFalse())
	g.Expect(informer.HasAny("")).To(BeTrue())
	events.Add(informerstest.Widget("shop", "b", "2"))
	g.Expect(hasAnyOnceTold()).To(BeTrue())
	events.Delete(informerstest.Widget("shop", "a", "3"))
	g.Expect(hasAnyOnceTold()).To(BeTrue())
	events.Delete(informerstest.Widget("shop", "b", "4"))
	g.Expect(hasAnyOnceTold()).To(BeFalse())
}

func TestAFailureIsToldUntilTheWatchIsBack(t *testing.T) {
	g := NewWithT(t)
	pool, client := informerstest.NewPool(t)
	var mended atomic.Bool
	client.PrependReactor("list", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		return !mended.Load(), nil, errors.New("conversion failed")
	})
	informer := pool.Acquire(informerstest.Resource, nil)
	defer informer.Release()
	g.Eventually(informer.Err, patience).Should(MatchError(ContainSubstring("conversion failed")))
	mended.Store(true)
	g.Eventually(informer.Err, patience).Should(Succeed())
}
