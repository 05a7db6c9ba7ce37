package facts

import (
	"fmt"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies/contract"
)

// Select returns the positions in list of the objects that a need's selection leaves, in order.
// The index is built once for a list, however many objects ask of it.
func Select(list *contract.Objects, need contract.ObjectsNeed) []int {
	if len(list.Items) == 0 {
		return nil
	}
	s := selectionOf(need)
	build := func() *index[int] {
		x := newIndex[int](s.reading)
		for i, item := range list.Items {
			x.put(i, "", item)
		}
		return x
	}
	positions := contract.Derived(list, s.reading.String(), build).find("", s)
	slices.Sort(positions)
	return positions
}

// reading says what an index takes from each object.
type reading struct {
	at fieldpath.Pattern
	// By default that is labels.
	selectors, values bool
	// ofServices says that an empty selector selects nothing, since others write the endpoints.
	ofServices bool
	near       bool
}

func (r reading) String() string {
	flags := [...]bool{r.selectors, r.values, r.ofServices, r.near}
	key := []byte(fieldpath.Key(r.at))
	for _, flag := range flags {
		key = strconv.AppendBool(key, flag)
	}
	return string(key)
}

// side is one of the two that are compared. It has labels, or else a selector and the labels that this demands.
type side struct {
	name     string
	labels   labels.Set
	selector labels.Selector
}

func (r reading) sideOf(item map[string]any) side {
	name, _, _ := unstructured.NestedString(item, "metadata", "name")
	if r.values {
		// Each value counts as a label without one.
		values := labels.Set{}
		for _, path := range r.at.Find(item) {
			value, _ := path.Lookup(item)
			values[fmt.Sprint(value)] = ""
		}
		return side{name: name, labels: values}
	}
	value, _, _ := unstructured.NestedFieldNoCopy(item, r.at...)
	if !r.selectors {
		return side{name: name, labels: labelsOf(value)}
	}
	if r.ofServices && len(labelsOf(value)) == 0 {
		value = nil
	}
	return selecting(name, selectorOf(value))
}

func selecting(name string, selector labels.Selector) side {
	demands := labels.Set{}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if value, exact := selector.RequiresExactMatch(requirement.Key()); exact {
			demands[requirement.Key()] = value
		}
	}
	return side{name, demands, selector}
}

// selection is a contract.Selection, parsed. Its side is that of whoever asks.
type selection struct {
	side

	reading  reading
	nearness contract.Nearness
}

func selectionOf(need contract.ObjectsNeed) selection {
	s := selection{nearness: need.Near, reading: reading{
		at: need.ComparedPath(), selectors: need.Selects != nil, values: need.Value != nil,
		ofServices: need.Kind == "Service", near: need.Near != "",
	}}
	switch {
	case s.reading.selectors:
		s.side = side{name: need.Namesake, labels: labelsOf(valueOf(need.Selects))}
	case s.reading.values:
		s.side = selecting("", labels.SelectorFromValidatedSet(labels.Set{fmt.Sprint(valueOf(need.Value)): ""}))
	default:
		s.side = selecting(need.Namesake, selectorOf(valueOf(need.Selector)))
	}
	return s
}

func (s selection) keeps(other side) bool {
	selector, labelled := s.side, other
	if s.reading.selectors {
		selector, labelled = other, s.side
	}
	if s.reading.near {
		return isNearMiss(selector, labelled, s.nearness)
	}
	return selector.selector.Matches(labelled.labels)
}

// isNearMiss reports whether a selector would match but for one of the labels that it demands.
func isNearMiss(selector, labelled side, nearness contract.Nearness) bool {
	var missed string
	for key, value := range selector.labels {
		if actual, has := labelled.labels[key]; !has || actual != value {
			if missed != "" {
				return false
			}
			missed = key
		}
	}
	if missed == "" {
		return false
	}
	wanted := selector.labels[missed]
	isNear := selector.name == labelled.name || (nearness == contract.NearPossible && len(selector.labels) > 1)
	if actual, has := labelled.labels[missed]; has {
		_, isTypo := suggest.Typo(wanted, []string{actual})
		isNear = isNear || isTypo
	} else {
		for key, value := range labelled.labels {
			isNear = isNear || (value == wanted && !selector.labels.Has(key) && value != "true")
		}
	}
	return isNear && selector.selector.Matches(labels.Merge(labelled.labels, labels.Set{missed: wanted}))
}

// valueOf keeps whole numbers whole, as an object's decoder does.
func valueOf(raw []byte) (value any) {
	_ = json.Unmarshal(raw, &value) // It is part of a need that has been decoded.
	return value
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
