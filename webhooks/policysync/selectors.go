package policysync

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The API server calls every webhook whose selector matches, and each call runs all the policies that match. So a
// resource's webhooks must not overlap. They cover what its policies select, and as little more as these allow.
const (
	maxTerms  = 16
	maxValues = 20_000
)

// term is requirements that must all hold.
type term []metav1.LabelSelectorRequirement

func termOf(selector *metav1.LabelSelector) (t term) {
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		values := []string{selector.MatchLabels[key]}
		t = append(t, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: values})
	}
	return append(t, selector.MatchExpressions...)
}

func (t term) values() (count int) {
	for _, r := range t {
		count += len(r.Values)
	}
	return count
}

// disjointCover returns terms of which at most one matches any namespace. One of closedCover does if one of closed
// does, and otherwise one of openCover does if one of open does. The open terms are the first to be widened.
func disjointCover(closed, open []term) (closedCover, openCover []term) {
	for _, first := range widenings(closed) {
		closedCover = disjoint(first)
		if len(first) > 0 && closedCover == nil {
			continue
		}
		for _, second := range widenings(open) {
			// Later terms leave the cover of the earlier ones as it is.
			if cover := disjoint(slices.Concat(first, second)); cover != nil {
				return closedCover, cover[len(closedCover):]
			}
		}
	}
	return nil, nil
}

// widenings returns ever simpler terms that select at least what terms do.
func widenings(terms []term) [][]term {
	if len(terms) == 0 {
		return [][]term{nil}
	}
	widened := make([]term, len(terms))
	for i, t := range terms {
		widened[i] = t.widened()
	}
	return [][]term{merged(terms), merged(widened), {nil}}
}

// widened keeps one list of values, that of the names if there is one.
func (t term) widened() (kept term) {
	for _, r := range t {
		if r.Operator == metav1.LabelSelectorOpIn && (kept == nil || r.Key == corev1.LabelMetadataName) {
			kept = term{r}
		}
	}
	return kept
}

// merged joins the terms that only list values of the same label, drops repeats, and puts the longest last.
func merged(terms []term) []term {
	lists, others := map[string][]string{}, map[string]term{}
	for _, t := range terms {
		switch {
		case len(t) == 0:
			return []term{nil}
		case len(t) == 1 && t[0].Operator == metav1.LabelSelectorOpIn:
			lists[t[0].Key] = append(lists[t[0].Key], t[0].Values...)
		default:
			others[fmt.Sprint(t)] = t
		}
	}
	for key, values := range lists {
		slices.Sort(values)
		others[key] = term{{Key: key, Operator: metav1.LabelSelectorOpIn, Values: slices.Compact(values)}}
	}
	var all []term
	for _, name := range slices.Sorted(maps.Keys(others)) {
		all = append(all, others[name])
	}
	slices.SortStableFunc(all, func(a, b term) int { return cmp.Compare(a.values(), b.values()) })
	return all
}

var opposites = map[metav1.LabelSelectorOperator]metav1.LabelSelectorOperator{
	metav1.LabelSelectorOpIn: metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpNotIn: metav1.LabelSelectorOpIn,
	metav1.LabelSelectorOpExists:       metav1.LabelSelectorOpDoesNotExist,
	metav1.LabelSelectorOpDoesNotExist: metav1.LabelSelectorOpExists,
}

// disjoint narrows each term to what the earlier ones leave. It returns nil past the limits.
func disjoint(terms []term) (cover []term) {
	left, values := []term{nil}, 0
	for _, t := range terms {
		var next []term
		for _, part := range left {
			cover = append(cover, slices.Concat(part, t))
			values += part.values() + t.values()
			if len(cover) > maxTerms || values > maxValues {
				return nil
			}
			for i, r := range t {
				r.Operator = opposites[r.Operator]
				next = append(next, slices.Concat(part, t[:i], term{r}))
			}
		}
		left = next
	}
	return cover
}
