package tracker

import (
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAChangeConcernsOnlyThoseWhoStillRead(t *testing.T) {
	g := NewWithT(t)
	var tracker Tracker[int, string]
	tracker.Forget(1)
	g.Expect(tracker.ReadersOf("a")).To(BeEmpty())

	tracker.Track(1, "a")
	tracker.Track(1, "a")
	tracker.Track(2, "a")
	tracker.Track(3, "b")
	g.Expect(tracker.ReadersOf("a")).To(ConsistOf(1, 2))
	g.Expect(tracker.ReadersOf("b", "c")).To(ConsistOf(3))
	tracker.Forget(1)
	g.Expect(tracker.ReadersOf("a", "b")).To(ConsistOf(2, 3))
}

func TestConcurrentReadersLeaveNothingBehind(t *testing.T) {
	g := NewWithT(t)
	var tracker Tracker[int, string]
	var readers sync.WaitGroup
	for reader := range 20 {
		readers.Go(func() {
			tracker.Track(reader, "shared")
			g.Expect(tracker.ReadersOf("shared")).To(ContainElement(reader))
			tracker.Forget(reader)
		})
	}
	readers.Wait()
	g.Expect(tracker.readers).To(BeEmpty())
	g.Expect(tracker.reads).To(BeEmpty())
}
