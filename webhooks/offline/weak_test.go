package offline

import (
	"io"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAWeakResultIsMadeAgainOnlyOnceItIsCollected(t *testing.T) {
	g, calls := NewWithT(t), 0
	get := weakly(func() (*[]string, error) {
		calls++
		return &[]string{"a"}, nil
	})
	held, err := get()
	g.Expect(err).NotTo(HaveOccurred())
	runtime.GC()
	again, _ := get()
	g.Expect(again == held).To(BeTrue())

	runtime.GC()
	g.Expect(get()).To(HaveValue(ConsistOf("a")))
	g.Expect(calls).To(Equal(2))
}

func TestAWeakResultThatHasFailedIsNotTriedAgain(t *testing.T) {
	g, calls := NewWithT(t), 0
	get := weakly(func() (*string, error) {
		calls++
		return nil, io.EOF
	})
	for range 2 {
		g.Expect(get()).Error().To(MatchError(io.EOF))
		runtime.GC()
	}
	g.Expect(calls).To(Equal(1))
}
