// Package audit judges stored objects again, when they, their policies or what they
// need change and at an interval, and reports those that fail.
package audit

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

// tick is how often the auditor looks at its index and at the time.
const tick = 500 * time.Millisecond

// Options are what an Auditor works with.
type Options struct {
	// Interval is how often everything is judged again.
	Interval time.Duration
	Key      keyring.Key
	// Client is uncached, and writes the reports.
	Client    client.Client
	Live      facts.Source
	Facts     *facts.Cache
	Informers *informers.Pool
	Kinds     *discovery.Cache
}

// Auditor runs on the leader. A built-in policy has the name of its kind.
type Auditor struct {
	Options

	// OnChange is called when a policy's Status has changed.
	OnChange func()

	index    *stored.Index
	recorder events.EventRecorder
	// reports holds namespaces, and "" for the cluster's report.
	reports workqueue.TypedRateLimitingInterface[string]
	// announced holds the results that each namespace's events have told of.
	announced map[string]sets.Set[string]

	// mu is taken before the index's lock.
	mu      sync.Mutex
	scope   pipeline.Scope
	results results
	// statuses is by policy, and nil while the auditor has no scope.
	statuses map[string]Status
	// provisional has the namespaces whose report waits for verdicts, each with a test of whether some have come.
	provisional map[string]func() bool
}

func newAuditor(options Options) *Auditor {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[string](reportDelay, time.Minute)
	named := workqueue.TypedRateLimitingQueueConfig[string]{Name: "audit-reports"}
	a := &Auditor{
		Options: options, OnChange: func() {}, reports: workqueue.NewTypedRateLimitingQueueWithConfig(backoff, named),
		results:   results{map[string]map[stored.Task]*violations{}, counter[string]{}, counter[[2]string]{}},
		announced: map[string]sets.Set[string]{}, provisional: map[string]func() bool{},
	}
	a.index = stored.NewIndex(stored.Options{
		Name: "audit", Live: a.Live, Informers: a.Informers, Kinds: a.Kinds, PerPolicy: true,
		Skips: func(guard *pipeline.Guard, maker owners.Maker) bool { return guard.Match.Skips(maker) },
		Run:   a.judge, MaxRetryDelay: a.Interval, OnGone: func(task stored.Task) { a.record(task, nil) },
	})
	return a
}

// New adds an auditor to mgr.
func New(mgr manager.Manager, options Options) (*Auditor, error) {
	a := newAuditor(options)
	a.recorder = mgr.GetEventRecorder(child.FieldManager)
	_, err := controller.NewTyped("audit-reports", mgr, controller.TypedOptions[string]{
		Reconciler: reconcile.TypedFunc[string](a.writeReport), ReconciliationTimeout: stored.Timeout,
		NewQueue: func(string, workqueue.TypedRateLimiter[string]) workqueue.TypedRateLimitingInterface[string] {
			return a.reports
		},
	})
	return a, errors.Join(err, a.index.AddTo(mgr, true), mgr.Add(manager.RunnableFunc(a.run)))
}

// Update sets what is audited. A policy judges its objects again if it, the exceptions or the writers have changed.
func (a *Auditor) Update(scope pipeline.Scope) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.index.Update(scope) {
		// Nothing will replace the results of a policy that has gone, or that has left their namespace.
		for _, tasks := range a.results.byNamespace {
			for task, found := range tasks {
				a.setResult(task, found)
			}
		}
	}
	if !reflect.DeepEqual(a.scope.Exceptions, scope.Exceptions) || !reflect.DeepEqual(a.scope.Writers, scope.Writers) {
		a.index.EnqueueAll()
	}
	a.scope = scope
	a.refreshStatuses()
}

func (a *Auditor) judge(ctx context.Context, job *stored.Job) error {
	if isOwnOutput(job.Unstructured) {
		a.record(job.Task, nil)
		return nil
	}
	guard := job.Guards[0]
	stamped := guard.HasStamped(a.Key, job.Unstructured)
	source := facts.WithoutRequester(a.Facts.Since(job.Task.Kind.GroupKind(), job.Since), stamped)
	findings, err := job.Judge(ctx, guard.ForAudit(), job.Recorded(source))
	// An incomplete verdict is reported if it has violations, and otherwise leaves the last one standing.
	if err == nil || findings.Refuses() {
		a.record(job.Task, newViolations(job.GetUID(), findings.Only(finding.Error)))
	}
	return err
}

func (a *Auditor) record(task stored.Task, found *violations) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.setResult(task, found)
}

// setResult keeps none for a task that has ended, perhaps while it was at work. It needs the lock.
func (a *Auditor) setResult(task stored.Task, found *violations) {
	if found != nil && !a.index.Has(task) {
		found = nil
	}
	if a.results.set(task, found) {
		a.enqueueReport(task.Namespace)
	}
}

// run starts the rounds, and tells of what has changed without an event.
func (a *Auditor) run(ctx context.Context) error {
	defer a.stop()
	lastRound, listed := time.Now(), false
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return nil
		case now := <-ticks:
			if a.roundIsDue(lastRound, now) {
				a.index.EnqueueAll()
				lastRound, listed = now, false
			}
			a.poll()
			listed = listed || a.enqueueAllReports(ctx)
		}
	}
}

// roundIsDue is true after the interval, and when an exception has expired.
func (a *Auditor) roundIsDue(last, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return now.Sub(last) >= a.Interval || slices.ContainsFunc(a.scope.Exceptions, func(e v1alpha1.PolicyException) bool {
		return e.Spec.Expires.After(last) && !e.Spec.Expires.After(now)
	})
}

func (a *Auditor) poll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for namespace, outdated := range a.provisional {
		if outdated() {
			delete(a.provisional, namespace)
			a.enqueueReport(namespace)
		}
	}
	if a.statuses != nil && a.refreshStatuses() {
		a.OnChange()
	}
}

func (a *Auditor) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	// No report is written from here on, or it would drop what is still true.
	a.statuses = nil
	a.index.Update(pipeline.Scope{})
}
