package catalog_test

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/test/catalog"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// without hides the objects of some kinds that are in one namespace, or in none.
type without struct {
	facts.Source

	kinds     []string
	namespace string
}

func (w without) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	all, err := w.Source.Objects(ctx, need)
	if err != nil || all == nil || !slices.Contains(w.kinds, need.Kind) {
		return all, err
	}
	left := slices.DeleteFunc(slices.Clone(all.Items), func(item map[string]any) bool {
		namespace := (&unstructured.Unstructured{Object: item}).GetNamespace()
		return namespace == w.namespace || namespace == ""
	})
	return &contract.Objects{Items: left, Narrowed: all.Narrowed}, nil
}

// The pipeline skips such an entry, so whatever its rules would find there would be lost.
func TestAnEntryFindsNothingWithoutWhatItIsOnlyBeside(t *testing.T) {
	g := NewWithT(t)
	faulty := 0
	for _, example := range catalog.Load(t) {
		entry, err := loaded(t).Entry(example.Entry)
		g.Expect(err).NotTo(HaveOccurred())
		if len(entry.OnlyBeside) == 0 {
			continue
		}
		source, requests := requestsOf(t, example)
		subject := requests[0].Object
		kinds := entry.OnlyBeside[subject.GetKind()]
		if len(kinds) == 0 {
			continue
		}
		guard, err := entry.Guard(subject.GroupVersionKind())
		g.Expect(err).NotTo(HaveOccurred())
		faulty += len(example.Findings)
		p := pipeline.Pipeline{Facts: without{source, kinds, subject.GetNamespace()}}
		for _, request := range requests {
			request.Guards = []*pipeline.Guard{guard}
			g.Expect(p.Judge(t.Context(), request)).To(BeEmpty(), example.Name)
		}
	}
	g.Expect(faulty).NotTo(BeZero(), "no such example has a fault to lose")
}

func TestWhatAnEntryIsOnlyBesideIsWatched(t *testing.T) {
	for _, entry := range loaded(t).Entries {
		var watched []string
		for _, read := range entry.Reads {
			if read.Fields != nil {
				watched = append(watched, read.Kind)
			}
		}
		for _, kinds := range entry.OnlyBeside {
			NewWithT(t).Expect(watched).To(ContainElements(kinds), entry.Name)
		}
	}
}
