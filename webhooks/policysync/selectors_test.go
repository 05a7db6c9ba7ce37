package policysync

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"
)

func selecting(t *rapid.T, terms []term, namespace labels.Set) (count int) {
	for _, requirements := range terms {
		selector, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: requirements})
		if err != nil {
			t.Fatal(err)
		}
		if selector.Matches(namespace) {
			count++
		}
	}
	return count
}

func TestOneWebhookIsCalledWhereAnyPolicyMatches(t *testing.T) {
	keys, values := rapid.SampledFrom(
		[]string{corev1.LabelMetadataName, "team", "tier"},
	), rapid.SampledFrom(
		[]string{"a", "b", "c"},
	)
	requirement := rapid.Custom(func(t *rapid.T) metav1.LabelSelectorRequirement {
		r := metav1.LabelSelectorRequirement{Key: keys.Draw(t, "key")}
		r.Operator = rapid.SampledFrom([]metav1.LabelSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"}).
			Draw(t, "operator")
		if r.Operator == "In" || r.Operator == "NotIn" {
			r.Values = rapid.SliceOfN(values, 1, 2).Draw(t, "values")
		}
		return r
	})
	terms := rapid.SliceOfN(
		rapid.Map(rapid.SliceOfN(requirement, 0, 3), func(r []metav1.LabelSelectorRequirement) term { return r }),
		0,
		8,
	)
	rapid.Check(t, func(t *rapid.T) {
		closed, open := terms.Draw(t, "closed"), terms.Draw(t, "open")
		closedCover, openCover := disjointCover(closed, open)
		cover := slices.Concat(closedCover, openCover)
		for _, namespace := range rapid.SliceOfN(rapid.MapOf(keys, values), 10, 10).Draw(t, "namespaces") {
			calls := selecting(t, cover, namespace)
			if calls > 1 || len(cover) > maxTerms || (calls == 0 && selecting(t, open, namespace) > 0) {
				t.Fatalf("%d of %d webhooks are called for %v", calls, len(cover), namespace)
			}
			if selecting(t, closed, namespace) > 0 && selecting(t, closedCover, namespace) == 0 {
				t.Fatalf("no webhook fails closed for %v", namespace)
			}
			if len(closed) < 2 && selecting(t, closed, namespace) != selecting(t, closedCover, namespace) {
				t.Fatalf("a webhook fails closed for %v, where no policy does", namespace)
			}
		}
	})
}

func TestThousandsOfNamespacesShareOneWebhook(t *testing.T) {
	var terms []term
	for i := range 5000 {
		terms = append(
			terms,
			term{{Key: corev1.LabelMetadataName, Operator: "In", Values: []string{"shared", fmt.Sprint("team-", i)}}},
		)
	}
	cover, _ := disjointCover(terms, nil)
	NewWithT(t).Expect(cover).To(ConsistOf(ConsistOf(HaveField("Values", HaveLen(5001)))))
}
