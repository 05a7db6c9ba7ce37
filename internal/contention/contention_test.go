package contention

import (
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyRepeatedChangesToOneStateAreLimited(t *testing.T) {
	g := NewWithT(t)
	var l Limiter
	changes := func() (bool, error) { return true, nil }
	for range Burst {
		g.Expect(l.Write("a", func() (bool, error) { return false, nil })).To(Succeed())
		g.Expect(l.Write("a", func() (bool, error) { return true, io.EOF })).To(MatchError(io.EOF))
		g.Expect(l.Write("a", changes)).To(Succeed())
	}
	g.Expect(l.Write("a", changes)).To(MatchError(ErrContended))
	g.Expect(l.Write("b", changes)).To(Succeed())
}
