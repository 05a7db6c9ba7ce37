package audit

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Those who read a list are judged again after a delay that grows with their number, or a busy list would take the square of it.
const (
	listDelay          = time.Second
	listDelayPerReader = 50 * time.Millisecond
)

// dependency is an object that a verdict rests on or, without a name, a list.
type dependency struct {
	kind schema.GroupKind
	name cache.ObjectName
}

// neededKind is the watch of a kind that some guards read. The auditor's lock guards it.
type neededKind struct {
	informer *informers.Handle
	guards   sets.Set[*pipeline.Guard]
}

// trackedFacts notes what a task's verdict depends on.
type trackedFacts struct {
	facts.Source

	auditor *Auditor
	task    task
	guard   *pipeline.Guard
}

func (s trackedFacts) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	s.auditor.needs.Track(s.task, dependency{contract.SecretKind.GroupKind(), cache.NewObjectName(need.Namespace, need.Name)})
	return s.Source.Secret(ctx, need)
}

func (s trackedFacts) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	// A list with Fields is only for warnings, which are not reported.
	if a := s.auditor; a.Kinds != nil && need.Fields == nil {
		if resource, err := a.Kinds.LookupAnyVersion(ctx, need.GroupVersionKind()); err == nil && resource.Served() {
			kind, name := need.GroupVersionKind().GroupKind(), cache.ObjectName{Name: need.Name}
			if resource.Namespaced {
				name.Namespace = need.Namespace
			}
			a.needs.Track(s.task, dependency{kind, name})
			a.follow(kind, resource, s.guard)
		}
	}
	return s.Source.Objects(ctx, need)
}

// follow watches a kind for as long as guard is in force.
func (a *Auditor) follow(kind schema.GroupKind, resource discovery.Resource, guard *pipeline.Guard) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.watches == nil {
		return
	}
	if a.needed[kind] == nil {
		a.needed[kind] = &neededKind{guards: sets.New[*pipeline.Guard]()}
	}
	needed := a.needed[kind]
	if needed.guards.Insert(guard); needed.informer != nil && needed.informer.Resource == resource {
		return
	}
	if needed.informer != nil {
		needed.informer.Release()
	}
	needed.informer = a.Informers.Acquire(resource, func(name cache.ObjectName) { a.dependencyChanged(kind, name) })
}

func (a *Auditor) dependencyChanged(kind schema.GroupKind, name cache.ObjectName) {
	named := a.needs.ReadersOf(dependency{kind, name})
	listing := a.needs.ReadersOf(dependency{kind, cache.ObjectName{Namespace: name.Namespace}}, dependency{kind: kind})
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range named {
		a.makeDue(t, 0)
	}
	for _, t := range listing {
		a.makeDue(t, listDelay+time.Duration(len(listing))*listDelayPerReader)
	}
}

// releaseUnneeded stops the watches whose guards have all gone. It needs the lock.
func (a *Auditor) releaseUnneeded() {
	for kind, needed := range a.needed {
		for guard := range needed.guards {
			if w := a.watches[guard.Match.Kind]; w == nil || w.guards[guard.Name] != guard {
				needed.guards.Delete(guard)
			}
		}
		if len(needed.guards) == 0 {
			needed.informer.Release()
			delete(a.needed, kind)
		}
	}
}
