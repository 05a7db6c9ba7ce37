package facts

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/policies/contract"
)

// secrets has the Secret "there", does not know "unknown", and fails on "flaky" the first time.
type secrets struct {
	Source

	reads atomic.Int32
}

func (s *secrets) Secret(_ context.Context, need contract.SecretNeed) (fact *contract.Secret, err error) {
	reads := s.reads.Add(1)
	switch {
	case need.Name == "flaky" && reads == 1:
		err = errors.New("the read failed")
	case need.Name != "unknown":
		fact = &contract.Secret{Exists: need.Name == "there"}
	}
	return fact, err
}

func newSet(source Source) *Set {
	return NewSet(
		source,
		&unstructured.Unstructured{Object: map[string]any{"a": "x = 1", "b": "x ="}},
		nil,
		authenticationv1.UserInfo{},
	)
}

func login(name string) contract.Needs {
	return contract.Needs{Secrets: map[string]contract.SecretNeed{"login": {Name: name}}}
}

func TestANeedThatChangesIsAnsweredAgain(t *testing.T) {
	g, set := NewWithT(t), newSet(&secrets{})
	g.Expect(set.Gather(t.Context(), login("unknown"))).To(BeTrue())
	g.Expect(set.Findings()).To(ConsistOf(HaveField("Rule", "not-checked")))
	g.Expect(set.Gather(t.Context(), login("there"))).To(BeTrue())
	g.Expect(set.Secrets["login"].Exists).To(BeTrue())
	g.Expect(set.Findings()).To(BeEmpty())
	g.Expect(set.Gather(t.Context(), login("there"))).To(BeFalse())
	g.Expect(set.Gather(t.Context(), login("unknown"))).To(BeTrue())
	g.Expect(set.Secrets).To(BeEmpty())

	for field, parses := range map[string]bool{"a": true, "b": false} {
		needs := contract.Needs{
			Documents: map[string]contract.DocumentNeed{
				"config": {Need: contract.Need{Path: fieldpath.New(field)}, Format: language.TOML},
			},
		}
		g.Expect(set.Gather(t.Context(), needs)).To(BeTrue())
		g.Expect(set.Documents["config"].Error == nil).To(Equal(parses))
	}
}

func TestAMemoReadsOnceAndKeepsNoError(t *testing.T) {
	g, source := NewWithT(t), &secrets{}
	memo := Memoize(source)
	g.Expect(newSet(memo).Gather(t.Context(), login("flaky"))).
		Error().
		To(MatchError(`checking Secret "flaky": the read failed`))
	for _, shared := range []Source{memo, memo, memo.WithAllAccess()} {
		g.Expect(newSet(shared).Gather(t.Context(), login("flaky"))).To(BeTrue())
	}
	g.Expect(source.reads.Load()).To(BeEquivalentTo(2))
}
