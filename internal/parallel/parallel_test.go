package parallel

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
)

func TestMapKeepsTheOrder(t *testing.T) {
	NewWithT(t).Expect(Map(t.Context(), []int{1, 2, 3}, func(_ context.Context, n int) (int, error) {
		return n * n, nil
	})).To(Equal([]int{1, 4, 9}))
}

func TestMapDoesNotWaitForACallThatIgnoresItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Map(ctx, []int{1}, func(context.Context, int) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, nil
	})
	NewWithT(t).Expect(err).To(MatchError(context.Canceled))
}

func TestWorkInTurnEndsAtItsFirstError(t *testing.T) {
	g := NewWithT(t)
	var taken []int
	_, err := Map(InTurn(t.Context()), []int{2, 1, 0, 3}, func(_ context.Context, n int) (int, error) {
		taken = append(taken, n)
		return 1 / n, nil
	})
	g.Expect(err).To(MatchError(ContainSubstring("divide by zero")))
	g.Expect(taken).To(Equal([]int{2, 1, 0}))
}

func TestMapTurnsAPanicIntoAnError(t *testing.T) {
	_, err := Map(t.Context(), []int{0}, func(_ context.Context, n int) (int, error) { return 1 / n, nil })
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("divide by zero")))
}

func TestEachPanicsInItsCaller(t *testing.T) {
	NewWithT(t).Expect(func() {
		Each(4, func(i int) {
			if i == 2 {
				panic("odd input")
			}
		})
	}).To(PanicWith(HavePrefix("odd input")))
}
