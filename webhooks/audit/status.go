package audit

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Status is what the audit knows of one policy.
type Status struct {
	// Failure says why it could not judge some stored object, or is "".
	Failure string
	// Violations is their number when it had last judged all, or nil if it is not audited. It is
	// never zero while some objects cannot be judged, since that would say that they all pass.
	Violations *int
	// Counting says that there is no such number yet.
	Counting bool
}

// Status returns that of a policy.
func (a *Auditor) Status(policy string) Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	status := a.statuses[policy]
	status.Counting = status.Counting || a.statuses == nil
	return status
}

// refreshStatuses reports whether any has changed. It needs the lock.
func (a *Auditor) refreshStatuses() bool {
	state := a.index.State()
	audited, partial := sets.New[string](), sets.New[string]()
	failures := map[string]string{}
	note := func(policy, failure string) { failures[policy] = min(cmp.Or(failures[policy], failure), failure) }
	for task, err := range state.Failures {
		key := task.AsNamespacedName()
		note(task.Policy, fmt.Sprintf("auditing %s %s: %v", task.Kind.Kind, key, err))
	}
	errorCount := len(state.Failures)
	for _, kind := range state.Kinds {
		unseen := !kind.Resource.Served()
		for _, guard := range kind.Guards {
			audited.Insert(guard.Name)
			if unseen {
				partial.Insert(guard.Name)
			} else if kind.Listing {
				state.Pending.Insert(guard.Name)
			}
			if kind.Err != nil {
				note(guard.Name, fmt.Sprintf("listing %s: %v", kind.Resource.GroupResource(), kind.Err))
			}
		}
		// A Policy's own status tells of its unseen kinds.
		if kind.Err != nil || (unseen && slices.ContainsFunc(kind.Guards, comesWithUpfront)) {
			errorCount++
		}
	}
	metrics.AuditErrors.Set(float64(errorCount))

	before := a.statuses
	a.statuses = map[string]Status{}
	for policy := range audited {
		status := Status{Failure: failures[policy]}
		earlier, known := before[policy]
		count := a.results.byPolicy[policy]
		if state.Pending.Has(policy) {
			status.Violations, status.Counting = earlier.Violations, earlier.Counting || !known
		} else if count > 0 || (status.Failure == "" && !partial.Has(policy)) {
			status.Violations = &count
		}
		a.statuses[policy] = status
	}
	return !reflect.DeepEqual(before, a.statuses)
}

func comesWithUpfront(g *pipeline.Guard) bool { return !g.Mode.Webhook.ServesPolicies() }
