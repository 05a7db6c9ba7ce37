package facts

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
)

// Select returns the positions in list of the objects that a need's selection leaves, in order.
// The index is built once for a list, however many objects ask of it.
func Select(list *contract.Objects, need contract.ObjectsNeed) []int {
	if need.Selector != nil {
		at := need.LabelsPath()
		build := func() *labelIndex { return indexLabels(list.Items, at) }
		return contract.Derived(list, "labels "+at.String(), build).selectedBy(selectorOf(valueOf(need.Selector)))
	}
	at := need.SelectorPath()
	build := func() *labelIndex { return indexSelectors(list.Items, at, need.Kind == "Service") }
	return contract.Derived(list, "selectors "+at.String(), build).selecting(labelsOf(valueOf(need.Selects)))
}

func valueOf(raw json.RawMessage) (value any) {
	_ = json.Unmarshal(raw, &value) // It is part of a need that has been decoded.
	return value
}

type label struct{ key, value string }

// labelIndex has either the labels or the selectors of a list's items, by position.
type labelIndex struct {
	labels    []labels.Set
	selectors []labels.Selector
	byLabel   map[label][]int
	// unindexed are the selectors that demand no particular label.
	unindexed []int
}

func indexLabels(items []map[string]any, at fieldpath.Pattern) *labelIndex {
	x := &labelIndex{byLabel: map[label][]int{}}
	for i, item := range items {
		value, _, _ := unstructured.NestedFieldNoCopy(item, at...)
		x.labels = append(x.labels, labelsOf(value))
		x.unindexed = append(x.unindexed, i)
		for key, value := range x.labels[i] {
			x.byLabel[label{key, value}] = append(x.byLabel[label{key, value}], i)
		}
	}
	return x
}

func (x *labelIndex) selectedBy(selector labels.Selector) []int {
	candidates := x.unindexed
	if rarest, demands := x.rarestDemand(selector); demands {
		candidates = x.byLabel[rarest]
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !selector.Matches(x.labels[i]) })
}

// indexSelectors files each selector under the label that the fewest before it are under.
func indexSelectors(items []map[string]any, at fieldpath.Pattern, ofServices bool) *labelIndex {
	x := &labelIndex{byLabel: map[label][]int{}}
	for i, item := range items {
		value, _, _ := unstructured.NestedFieldNoCopy(item, at...)
		if ofServices && len(labelsOf(value)) == 0 {
			// Its endpoints are written by others.
			value = nil
		}
		x.selectors = append(x.selectors, selectorOf(value))
		if rarest, demands := x.rarestDemand(x.selectors[i]); demands {
			x.byLabel[rarest] = append(x.byLabel[rarest], i)
		} else if value != nil {
			x.unindexed = append(x.unindexed, i)
		}
	}
	return x
}

func (x *labelIndex) selecting(set labels.Set) []int {
	candidates := slices.Clone(x.unindexed)
	for key, value := range set {
		candidates = append(candidates, x.byLabel[label{key, value}]...)
	}
	slices.Sort(candidates)
	return slices.DeleteFunc(candidates, func(i int) bool { return !x.selectors[i].Matches(set) })
}

// rarestDemand returns, of the labels without which selector matches nothing, the one with the fewest items.
func (x *labelIndex) rarestDemand(selector labels.Selector) (rarest label, demands bool) {
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		value, exact := selector.RequiresExactMatch(requirement.Key())
		demanded := label{requirement.Key(), value}
		if exact && (!demands || len(x.byLabel[demanded]) < len(x.byLabel[rarest])) {
			rarest, demands = demanded, true
		}
	}
	return rarest, demands
}

// labelsOf returns the strings of a map.
func labelsOf(value any) labels.Set {
	fields, _ := value.(map[string]any)
	set := labels.Set{}
	for key, field := range fields {
		if text, isText := field.(string); isText {
			set[key] = text
		}
	}
	return set
}

// selectorOf reads a map of labels, or a LabelSelector. Anything else selects nothing.
func selectorOf(value any) labels.Selector {
	fields, isMap := value.(map[string]any)
	if set := labelsOf(value); isMap && len(set) == len(fields) {
		return labels.SelectorFromValidatedSet(set)
	}
	var written metav1.LabelSelector
	if !isMap || runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, &written, true) != nil {
		return labels.Nothing()
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
