package workloadmonitor

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
)

// storedMonitor is a monitor that admission may not have seen. It serves one goroutine.
type storedMonitor struct {
	raw      *unstructured.Unstructured
	key      keyring.Key
	name     string
	selector labels.Set

	checked bool
	decoded *v1alpha1.WorkloadMonitor
}

func newStoredMonitor(raw *unstructured.Unstructured, key keyring.Key) *storedMonitor {
	// The schema admits only strings.
	selector, _, _ := unstructured.NestedStringMap(raw.Object, "spec", "selector")
	return &storedMonitor{raw: raw, key: key, name: raw.GetName(), selector: selector}
}

func (m *storedMonitor) selects(set labels.Set) bool {
	return labels.ValidatedSetSelector(m.selector).Matches(set)
}

// admitted returns the monitor if admission has stamped it, or nil. It checks on
// first use, since a record concerns few of its namespace's monitors.
func (m *storedMonitor) admitted() *v1alpha1.WorkloadMonitor {
	if !m.checked && stamp.Valid(m.key, m.raw) {
		if monitor, err := controllers.Decode[*v1alpha1.WorkloadMonitor](m.raw.Object); err == nil {
			m.decoded = monitor
		}
	}
	m.checked = true
	return m.decoded
}

// monitors are those of one namespace.
type monitors []*storedMonitor

// bestMatch returns the admitted monitor that labels the record of a source, or nil:
// of those that select it, the one with the most pairs and then the smallest name.
func (all monitors) bestMatch(set labels.Set) *v1alpha1.WorkloadMonitor {
	var best *storedMonitor
	for _, m := range all {
		if !m.selects(set) || m.admitted() == nil {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(len(best.selector), len(m.selector)), cmp.Compare(m.name, best.name)) < 0 {
			best = m
		}
	}
	if best == nil {
		return nil
	}
	return best.admitted()
}

func (all monitors) anyUnadmitted(concerned func(*storedMonitor) bool) bool {
	return slices.ContainsFunc(all, func(m *storedMonitor) bool { return concerned(m) && m.admitted() == nil })
}
