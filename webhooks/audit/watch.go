package audit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/pipeline"
)

// syncTimeout is how long a kind's first list may take before its policies say so.
const syncTimeout = 15 * time.Second

// watch follows the objects of one kind. The auditor's lock guards it.
type watch struct {
	kind     schema.GroupVersionKind
	informer *informers.Handle
	// guards are by name.
	guards map[string]*pipeline.Guard

	started time.Time
	synced  bool
	failure string
}

// Update sets what is audited. A policy judges its objects again if it, the exceptions or the writers have changed.
func (a *Auditor) Update(scope pipeline.Scope) {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer a.releaseUnneeded()
	targets := scope.Targets
	waiversChanged := !reflect.DeepEqual(a.scope.Exceptions, scope.Exceptions) || !reflect.DeepEqual(a.scope.Writers, scope.Writers)
	if !maps.EqualFunc(a.scope.Unseen, scope.Unseen, slices.Equal) {
		a.reporter.enqueueProvisional()
	}
	if a.scope = scope; a.watches == nil {
		a.watches = map[schema.GroupVersionKind]*watch{}
	}
	for kind, w := range a.watches {
		// A CRD may have come back with another plural or scope.
		if targets[kind].Resource != w.informer.Resource {
			w.informer.Release()
			a.setGuards(w, nil, false)
			delete(a.watches, kind)
		}
	}
	for kind, target := range targets {
		if a.watches[kind] == nil {
			a.watches[kind] = a.startWatch(kind, target.Resource)
		}
		a.setGuards(a.watches[kind], target.Guards, waiversChanged)
	}
}

func (a *Auditor) startWatch(kind schema.GroupVersionKind, resource discovery.Resource) *watch {
	w := &watch{kind: kind, started: time.Now()}
	w.informer = a.Informers.Acquire(resource, func(name cache.ObjectName) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.enqueue(w, w.guards, name)
	})
	return w
}

func (a *Auditor) stopWatches() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, w := range a.watches {
		w.informer.Release()
	}
	// No report is written from here on, or it would drop what is still true.
	a.watches = nil
	a.releaseUnneeded()
}

// setGuards, enqueueAll, enqueue and makeDue need the lock.
func (a *Auditor) setGuards(w *watch, guards []*pipeline.Guard, judgeAgain bool) {
	before, changed := w.guards, map[string]*pipeline.Guard{}
	w.guards = map[string]*pipeline.Guard{}
	for _, guard := range guards {
		if w.guards[guard.Name] = guard; judgeAgain || before[guard.Name] != guard {
			changed[guard.Name] = guard
			a.results.recount(guard.Name, 0)
		}
	}
	if maps.Equal(before, w.guards) && !judgeAgain {
		return
	}
	// Nothing will replace the results of a policy that has gone, or that has left their namespace.
	for _, t := range a.results.tasks(w.kind) {
		if guard := w.guards[t.policy]; guard == nil || guard.Match.Excludes(t.key.Namespace) {
			a.results.set(t, nil, "")
			a.needs.Forget(t)
			a.reporter.enqueue(t.key.Namespace)
		}
	}
	a.reporter.enqueueProvisional()
	a.enqueueAll(w, changed)
}

func (a *Auditor) enqueueAll(w *watch, guards map[string]*pipeline.Guard) {
	if len(guards) == 0 {
		return
	}
	objects := w.informer.List("")
	// In the order of a report, so that what it lists does not change as the round goes on.
	slices.SortFunc(objects, informers.ByName)
	for _, object := range objects {
		a.enqueue(w, guards, cache.MetaObjectToName(object))
	}
}

func (a *Auditor) enqueue(w *watch, guards map[string]*pipeline.Guard, name cache.ObjectName) {
	object := w.informer.Get(name)
	for policy, guard := range guards {
		t := task{policy, w.kind, name.AsNamespacedName()}
		// An object that an owner has adopted may have results to clear.
		skipped := object != nil && guard.Match.Skips(object.Maker) && a.results.get(t) == nil
		if !skipped && !guard.Match.Excludes(name.Namespace) {
			a.makeDue(t, 0)
		}
	}
}

func (a *Auditor) makeDue(t task, delay time.Duration) {
	if a.due[t.key.Namespace] == nil {
		a.due[t.key.Namespace] = map[task]time.Time{}
	}
	if _, isDue := a.due[t.key.Namespace][t]; !isDue {
		a.dueByPolicy[t.policy]++
	}
	a.due[t.key.Namespace][t] = time.Now()
	a.queue.AddAfter(t, delay)
}

// pollWatches reports whether an answer of Failure or of Violations may have changed. A kind that cannot be listed holds up no other.
func (a *Auditor) pollWatches(now time.Time) (changed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	changed, a.results.failuresChanged = a.results.failuresChanged, false
	for policy := range a.results.recounted {
		if a.dueByPolicy[policy] == 0 {
			changed = true
			delete(a.results.recounted, policy)
		}
	}
	errors := 0
	for _, failures := range a.results.failures {
		errors += len(failures)
	}
	for _, guards := range a.scope.Unseen {
		// A Policy's own status tells of its kinds.
		if slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return g.Origin != pipeline.UserPolicy }) {
			errors++
		}
	}
	for _, w := range a.watches {
		synced, failure := w.informer.HasSynced(), ""
		if err := w.informer.Err(); err != nil {
			failure = fmt.Sprintf("listing %s: %v", w.informer.Resource.GroupResource(), err)
		} else if !synced && now.Sub(w.started) > syncTimeout {
			failure = fmt.Sprintf("listing %s: no answer within %v", w.informer.Resource.GroupResource(), syncTimeout)
		}
		if synced != w.synced || failure != w.failure {
			changed, w.synced, w.failure = true, synced, failure
			a.reporter.enqueueProvisional()
		}
		if failure != "" {
			errors++
		}
	}
	metrics.AuditErrors.Set(float64(errors))
	return changed
}
