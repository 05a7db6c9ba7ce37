package audit

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// judgeTimeout keeps one object from holding up the rest.
const judgeTimeout = 15 * time.Second

// work is what a task is judged with.
type work struct {
	task

	guard *pipeline.Guard
	scope pipeline.Scope
	// version is the object's as the informer has it, and asked is when the task became due.
	version string
	asked   time.Time
}

func (a *Auditor) reconcile(ctx context.Context, t task) (reconcile.Result, error) {
	start := time.Now()
	w := a.workFor(t, start)
	found, err := a.judge(ctx, w)
	a.fair.charge(t.policy, time.Since(start))
	return reconcile.Result{RequeueAfter: a.record(w, found, err)}, nil
}

// workFor leaves the guard out if the policy or the object has gone.
func (a *Auditor) workFor(t task, now time.Time) work {
	a.mu.Lock()
	defer a.mu.Unlock()
	w := work{task: t, scope: a.scope, asked: now}
	if asked, isDue := a.due[t.key.Namespace][t]; isDue {
		w.asked = asked
	}
	if watch := a.watches[t.kind]; watch != nil {
		if object := watch.informer.Get(cache.NamespacedNameAsObjectName(t.key)); object != nil {
			w.guard, w.version = watch.guards[t.policy], object.ResourceVersion
		}
	}
	return w
}

func (a *Auditor) judge(ctx context.Context, w work) (found *violations, err error) {
	a.needs.Forget(w.task)
	if w.guard == nil {
		return found, nil
	}
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	object, err := a.read(ctx, w)
	if err != nil || object == nil || object.GetDeletionTimestamp() != nil || isOwnOutput(object) {
		return found, err
	}

	vouched := w.guard.Origin == pipeline.BuiltIn && stamp.Valid(a.Key, object)
	source := trackedFacts{facts.ForStored(a.Facts(w.kind.GroupKind(), w.asked), vouched), a, w.task, w.guard}
	request := w.scope.Request(w.guard.Strict())
	request.Object = object
	findings, err := (&pipeline.Pipeline{Facts: source}).Judge(ctx, request)
	return newViolations(object.GetUID(), findings.Only(finding.Error)), err
}

type objectVersion struct {
	kind    schema.GroupVersionKind
	key     client.ObjectKey
	version string
}

// read returns nil for an object that has gone.
func (a *Auditor) read(ctx context.Context, w work) (object *unstructured.Unstructured, err error) {
	if recent, found := a.recent.Get(objectVersion{w.kind, w.key, w.version}); found {
		return recent.(*unstructured.Unstructured), nil
	}
	fact, err := a.Objects.Objects(ctx, contract.ObjectNeed(w.kind, w.key.Namespace, w.key.Name))
	if err == nil && len(fact.Items) > 0 {
		object = &unstructured.Unstructured{Object: fact.Items[0]}
		a.recent.Add(objectVersion{w.kind, w.key, object.GetResourceVersion()}, object)
	}
	return object, err
}

// record stores a task's outcome, and returns when to try again if it has failed.
func (a *Auditor) record(w work, found *violations, err error) (retry time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	namespace := w.key.Namespace
	if a.due[namespace][w.task].Equal(w.asked) {
		if a.dueByPolicy[w.policy]--; a.dueByPolicy[w.policy] == 0 {
			delete(a.dueByPolicy, w.policy)
		}
		if delete(a.due[namespace], w.task); len(a.due[namespace]) == 0 {
			delete(a.due, namespace)
		}
	}
	var failed string
	if watch := a.watches[w.kind]; watch == nil || watch.guards[w.policy] == nil || watch.guards[w.policy].Match.Excludes(namespace) {
		// The policy has gone, perhaps while it was at work.
		found = nil
	} else if err != nil {
		found, failed = a.results.get(w.task), fmt.Sprintf("auditing %s %s: %v", w.kind.Kind, w.key, err)
	}
	if a.results.set(w.task, found, failed) || a.reporter.provisional.Has(namespace) {
		a.reporter.enqueue(namespace)
	}
	if failed == "" {
		return 0
	}
	const maxDoublings = 20
	return min(time.Second<<min(a.results.failures[w.policy][w.task].attempts-1, maxDoublings), a.Interval)
}
