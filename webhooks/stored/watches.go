package stored

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/webhooks/pipeline"
)

// watch follows the objects of one kind. The index's lock guards it.
type watch struct {
	informer *informers.Handle
	started  time.Time
	// guards are by the Policy of their tasks.
	guards map[string][]*pipeline.Guard
}

// Update sets the scope, and enqueues the tasks of the guards that are new.
// It reports whether any have changed. OnGone is not told of the tasks that end with that.
func (x *Index) Update(scope pipeline.Scope) (changed bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.scope = scope
	if x.watches == nil {
		x.watches = map[schema.GroupVersionKind]*watch{}
	}
	for kind, w := range x.watches {
		// A CRD may have come back with another plural or scope.
		if scope.Targets[kind].Resource != w.informer.Resource {
			w.informer.Release()
			delete(x.watches, kind)
			changed = true
		}
	}
	for kind, target := range scope.Targets {
		if x.watches[kind] == nil {
			acquire := x.options.Informers.Acquire
			readsStatus := slices.ContainsFunc(target.Guards, func(g *pipeline.Guard) bool { return g.Match.ReadsStatus })
			if readsStatus && x.options.Kinds != nil {
				acquire = x.options.Informers.AcquireWithStatus
			}
			x.watches[kind] = &watch{informer: acquire(target.Resource, x.onChange(kind)), started: time.Now()}
		}
		changed = x.setGuards(kind, target.Guards) || changed
	}
	if changed {
		x.releaseDependencies()
		known := slices.AppendSeq(x.reads.Readers(), maps.Keys(x.failures))
		for _, tasks := range x.pending {
			known = slices.AppendSeq(known, maps.Keys(tasks))
		}
		for _, task := range known {
			if !x.has(task) {
				x.forget(task)
			}
		}
	}
	return changed
}

// EnqueueAll has every task run again.
func (x *Index) EnqueueAll() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for kind, w := range x.watches {
		x.enqueueKind(kind, w.guards)
	}
}

func (x *Index) onChange(kind schema.GroupVersionKind) func(cache.ObjectName) {
	return func(name cache.ObjectName) {
		var gone []Task
		x.mu.Lock()
		if w := x.watches[kind]; w != nil {
			gone = x.enqueueObject(kind, name, w.guards)
		}
		x.mu.Unlock()
		for _, task := range gone {
			x.options.OnGone(task)
		}
	}
}

// The methods from here on need the lock.

func (x *Index) setGuards(kind schema.GroupVersionKind, guards []*pipeline.Guard) (changed bool) {
	w := x.watches[kind]
	before := w.guards
	w.guards = map[string][]*pipeline.Guard{}
	for _, guard := range guards {
		policy := ""
		if x.options.PerPolicy {
			policy = guard.Name
		}
		w.guards[policy] = append(w.guards[policy], guard)
	}
	added := maps.Clone(w.guards)
	maps.DeleteFunc(added, func(policy string, guards []*pipeline.Guard) bool {
		return slices.Equal(before[policy], guards)
	})
	if len(added) > 0 {
		x.enqueueKind(kind, added)
	}
	return len(added) > 0 || len(before) != len(w.guards)
}

func (x *Index) enqueueKind(kind schema.GroupVersionKind, policies map[string][]*pipeline.Guard) {
	objects := x.watches[kind].informer.List("")
	// In the order of a report, so that what it lists does not change as the round goes on.
	slices.SortFunc(objects, informers.ByName)
	for _, object := range objects {
		x.enqueueObject(kind, cache.MetaObjectToName(object), policies)
	}
}

func (x *Index) enqueueObject(
	kind schema.GroupVersionKind, name cache.ObjectName, policies map[string][]*pipeline.Guard,
) (gone []Task) {
	for policy, guards := range policies {
		task := Task{policy, kind, name}
		switch {
		case !Covers(guards, name.Namespace):
		case x.has(task):
			x.enqueue(task, 0)
		default:
			x.forget(task)
			gone = append(gone, task)
		}
	}
	return gone
}

// lookUp returns a task's guards, and the resource version that the watch has of its object.
func (x *Index) lookUp(task Task) (guards []*pipeline.Guard, version string) {
	w := x.watches[task.Kind]
	if w == nil {
		return nil, ""
	}
	object := w.informer.Get(task.ObjectName)
	if object == nil {
		return nil, ""
	}
	return slices.DeleteFunc(slices.Clone(w.guards[task.Policy]), func(g *pipeline.Guard) bool {
		return g.Match.Excludes(task.Namespace) || x.options.Skips(g, object.Maker)
	}), object.ResourceVersion
}

func (x *Index) has(task Task) bool {
	guards, _ := x.lookUp(task)
	return len(guards) > 0
}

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
