package facts

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/utils/clock"

	"upfront.dev/upfront/policies/contract"
)

// slowLists takes a second to list the number of items that it has been given.
type slowLists struct {
	Source

	items int
	reads atomic.Int32
}

func (s *slowLists) Objects(context.Context, contract.ObjectsNeed) (*contract.Objects, error) {
	item := map[string]any{"read": s.reads.Add(1)}
	time.Sleep(time.Second)
	return &contract.Objects{Items: slices.Repeat([]map[string]any{item}, s.items)}, nil
}

func TestThoseWhoWaitShareTheNextRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, source := NewWithT(t), &slowLists{items: 1}
		lists := newStore(source, clock.RealClock{})
		read := func(notBefore time.Time) any {
			fact, err := lists.since(t.Context(), contract.ObjectsNeed{}, notBefore)
			g.Expect(err).NotTo(HaveOccurred())
			return fact.Items[0]["read"]
		}
		start := time.Now()
		var callers sync.WaitGroup
		callers.Go(func() { g.Expect(read(start)).To(BeEquivalentTo(1)) })
		time.Sleep(time.Millisecond)
		for range 20 {
			// The read that is under way may have missed what they must see.
			callers.Go(func() { g.Expect(read(time.Now())).To(BeEquivalentTo(2)) })
		}
		callers.Wait()
		g.Expect(read(start)).To(BeEquivalentTo(2))
		g.Expect(read(time.Now())).To(BeEquivalentTo(3))
	})
}

func TestLargeListsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, lists := NewWithT(t), newStore(&slowLists{items: maxStoredValues}, clock.RealClock{})
		a, b := contract.ObjectsNeed{Namespace: "a"}, contract.ObjectsNeed{Namespace: "b"}
		for _, need := range []contract.ObjectsNeed{a, b} {
			g.Expect(lists.since(t.Context(), need, time.Now())).Error().NotTo(HaveOccurred())
		}
		g.Expect(lists.latest(keyOf(a))).To(BeNil())
		g.Expect(lists.latest(keyOf(b))).NotTo(BeNil())
		time.Sleep(largeFactLife + time.Second)
		g.Expect(lists.latest(keyOf(b))).To(BeNil())
		g.Expect(lists.values).To(BeZero())
	})
}
