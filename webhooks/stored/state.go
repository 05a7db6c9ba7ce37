package stored

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/webhooks/pipeline"
)

// syncTimeout is how long a kind's first list may take before its watch counts as failing.
const syncTimeout = 15 * time.Second

// State is how far an index has come at one moment.
type State struct {
	// HasScope is false until the first Update.
	HasScope bool
	Kinds    map[schema.GroupVersionKind]KindState
	// Pending has the policies whose tasks wait, and Failures the tasks that are to be tried again.
	Pending  sets.Set[string]
	Failures map[Task]error
}

// KindState is that of a kind's watch. An unseen kind has only Guards.
type KindState struct {
	pipeline.Target

	// Listing says that the first list has not come yet, and Err why the kind is not being watched.
	Listing bool
	Err     error
}

// State returns the present one.
func (x *Index) State() State {
	x.mu.Lock()
	defer x.mu.Unlock()
	kinds := map[schema.GroupVersionKind]KindState{}
	for kind, guards := range x.scope.Unseen {
		kinds[kind] = KindState{Target: pipeline.Target{Guards: guards}}
	}
	for kind, w := range x.watches {
		state := KindState{x.scope.Targets[kind], !w.informer.HasSynced(), w.informer.Err()}
		if state.Err == nil && state.Listing && time.Since(w.started) > syncTimeout {
			state.Err = fmt.Errorf("no answer within %v", syncTimeout)
		}
		kinds[kind] = state
	}
	return State{x.watches != nil, kinds, sets.KeySet(x.pending), maps.Clone(x.failures)}
}

// Pending yields the tasks that wait. It holds the lock meanwhile.
func (x *Index) Pending(yield func(Task) bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, tasks := range x.pending {
		for task := range tasks {
			if !yield(task) {
				return
			}
		}
	}
}

// Has reports whether a task's object exists, and has guards.
func (x *Index) Has(task Task) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.has(task)
}

// Awaits reports whether a policy's task waits or has failed, or may yet come when its kind is listed.
func (x *Index) Awaits(task Task) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	w := x.watches[task.Kind]
	if w == nil {
		return slices.ContainsFunc(x.scope.Unseen[task.Kind], func(g *pipeline.Guard) bool { return g.Name == task.Policy })
	}
	_, pending := x.pending[task.Policy][task]
	return w.guards[task.Policy] != nil && (pending || x.failures[task] != nil || !w.informer.HasSynced())
}
