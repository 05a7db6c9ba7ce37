// Package audit judges stored objects again, when they, their policies or what they
// need change and at an interval, and reports what it finds.
package audit

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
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
	// EventDelay is how long a fault must last to get an Event, so that the rest of an apply can mend it.
	EventDelay time.Duration
	Key        keyring.Key
	// Client is uncached, writes the reports and the Events, and rehearses.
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
	standing *standing
	// reports holds namespaces, and "" for the cluster's report.
	reports workqueue.TypedRateLimitingInterface[string]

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
	named := workqueue.TypedRateLimitingQueueConfig[string]{Name: "audit-reports", MetricsProvider: metrics.Workqueues()}
	a := &Auditor{
		Options: options, OnChange: func() {}, reports: workqueue.NewTypedRateLimitingQueueWithConfig(backoff, named),
		results:  results{map[string]map[stored.Task]*violations{}, counter[string]{}, counter[series]{}},
		standing: newStanding(options.EventDelay), provisional: map[string]func() bool{},
	}
	a.index = stored.NewIndex(stored.Options{
		Name: "audit", Live: a.Live, Informers: a.Informers, Kinds: a.Kinds, Facts: a.Facts, PerPolicy: true,
		Skips: func(guard *pipeline.Guard, maker owners.Maker) bool { return guard.Match.Skips(maker) },
		Run:   a.judge, MaxRetryDelay: a.Interval, OnGone: func(task stored.Task) { a.record(task, nil) },
	})
	return a
}

// New adds an auditor to mgr.
func New(mgr manager.Manager, options Options) (*Auditor, error) {
	a := newAuditor(options)
	events := newEventWriter(a.standing, a.Client, a.Kinds)
	_, err := controller.NewTyped("audit-reports", mgr, controller.TypedOptions[string]{
		Reconciler: reconcile.TypedFunc[string](a.writeReport), ReconciliationTimeout: stored.Timeout,
		NewQueue: func(string, workqueue.TypedRateLimiter[string]) workqueue.TypedRateLimitingInterface[string] {
			return a.reports
		},
	})
	return a, errors.Join(err, a.index.AddTo(mgr, true), mgr.Add(manager.RunnableFunc(a.run)), mgr.Add(events))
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
	since := job.Since
	if job.Unasked {
		// Faults that were found together come due one after another, and should share their reads again.
		since = since.Add(-min(a.EventDelay, time.Minute) / 2)
	}
	source := facts.WithoutRequester(a.Facts.Since(job.Task.Kind.GroupKind(), since), stamped)
	job.Rehearsal = a.Client
	findings, err := job.Judge(ctx, guard.ForAudit(), job.Recorded(source))
	found := newViolations(job.GetUID(), findings)
	if found != nil {
		// A new node may mend a finding.
		job.FollowClusterLists(ctx)
	}
	if job.ReadsUnwatched() && !job.Unasked {
		// By then the pods that a change has brought are there, and the scheduler has seen them.
		a.index.Queue.AddAfter(job.Task, max(a.EventDelay, time.Second))
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	// An incomplete verdict replaces the last one only if it has found something as grave.
	last := a.results.byNamespace[job.Task.Namespace][job.Task]
	if err != nil && (found == nil || (last.fails() && !found.fails())) {
		return err
	}
	if a.setResult(job.Task, found) {
		// The next verdict shows what is still there.
		if wait, due := a.standing.observe(job.Task, found, gitops.Owners(job), time.Now()); due {
			a.index.Queue.AddAfter(job.Task, wait)
		}
		// No watch tells what would mend a rejected pod.
		if found.isRehearsed() {
			a.index.Queue.AddAfter(job.Task, max(a.EventDelay, time.Second))
		}
	}
	return err
}

func (a *Auditor) record(task stored.Task, found *violations) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.setResult(task, found)
}

// setResult keeps none for a task that has ended, perhaps while it was at work. It needs the lock.
func (a *Auditor) setResult(task stored.Task, found *violations) (kept bool) {
	if found == nil || !a.index.Has(task) {
		found = nil
		a.standing.forget(task)
	}
	if a.results.set(task, found) {
		a.enqueueReport(task.Namespace)
	}
	return found != nil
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
