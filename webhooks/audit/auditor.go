// Package audit judges stored objects again, when they, their policies or what they
// need change and at an interval, and reports those that fail.
package audit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/tracker"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// tick is how often the auditor looks at its informers and at the time.
const tick = 500 * time.Millisecond

// Options are what an Auditor works with.
type Options struct {
	// Interval is how often everything is judged again.
	Interval time.Duration
	Key      keyring.Key
	// Client is uncached, and writes the reports.
	Client client.Client
	// Objects reads the audited objects, and Facts returns a source of facts no older than a time.
	Objects   facts.Source
	Facts     func(judged schema.GroupKind, notBefore time.Time) facts.Source
	Informers *informers.Pool
	// Kinds finds the resources of needed objects. Without it only Secrets are followed.
	Kinds *discovery.Cache
}

// task is one policy's verdict on one stored object. A built-in policy has the name of its kind.
type task struct {
	policy string
	kind   schema.GroupVersionKind
	key    client.ObjectKey
}

// Auditor runs on the leader. It caches no object: it watches metadata, and reads each one to judge it.
type Auditor struct {
	Options

	// OnChange is called when an answer of Failure or of Violations may have changed.
	OnChange func()

	fair     *fairQueue
	queue    workqueue.TypedRateLimitingInterface[task]
	reporter *reporter
	needs    tracker.Tracker[task, dependency]
	// recent spares reading an object once for each policy.
	recent *lru.Cache

	mu sync.Mutex
	// watches is nil until the first Update.
	watches map[schema.GroupVersionKind]*watch
	scope   pipeline.Scope
	needed  map[schema.GroupKind]*neededKind
	// due holds when each task that waits was last asked for, by namespace.
	due map[string]map[task]time.Time
	// dueByPolicy counts the same by policy.
	dueByPolicy map[string]int
	results     results
}

func newAuditor(options Options) *Auditor {
	const recentObjects = 16
	a := &Auditor{
		Options: options, OnChange: func() {}, fair: newFairQueue(), recent: lru.New(recentObjects),
		due: map[string]map[task]time.Time{}, dueByPolicy: map[string]int{}, needed: map[schema.GroupKind]*neededKind{},
	}
	a.queue = a.fair.workqueue()
	a.reporter = newReporter(a)
	return a
}

// New adds an auditor to mgr. One worker keeps it from crowding admission.
func New(mgr manager.Manager, options Options) (*Auditor, error) {
	a := newAuditor(options)
	a.reporter.recorder = mgr.GetEventRecorder(child.FieldManager)
	judging, err := controller.NewTyped("audit", mgr, controller.TypedOptions[task]{
		Reconciler: reconcile.TypedFunc[task](a.reconcile), NewQueue: existing(a.queue),
	})
	if err != nil {
		return nil, err
	}
	reporting, err := controller.NewTyped("audit-reports", mgr, controller.TypedOptions[string]{
		Reconciler: reconcile.TypedFunc[string](a.reporter.reconcile), NewQueue: existing(a.reporter.queue), ReconciliationTimeout: judgeTimeout,
	})
	if err != nil {
		return nil, err
	}

	secret := &metav1.PartialObjectMetadata{}
	secret.SetGroupVersionKind(contract.SecretKind)
	secrets := source.TypedKind(mgr.GetCache(), secret, handler.TypedEnqueueRequestsFromMapFunc(
		func(_ context.Context, secret *metav1.PartialObjectMetadata) []task {
			return a.needs.ReadersOf(dependency{contract.SecretKind.GroupKind(), cache.MetaObjectToName(secret)})
		}))
	return a, errors.Join(judging.Watch(secrets), reporting.Watch(source.TypedFunc[string](
		func(ctx context.Context, _ workqueue.TypedRateLimitingInterface[string]) error {
			go a.keepTime(ctx)
			return nil
		})))
}

// existing gives a controller a queue that could be filled before it started.
func existing[T comparable](
	queue workqueue.TypedRateLimitingInterface[T],
) func(string, workqueue.TypedRateLimiter[T]) workqueue.TypedRateLimitingInterface[T] {
	return func(string, workqueue.TypedRateLimiter[T]) workqueue.TypedRateLimitingInterface[T] { return queue }
}

// keepTime starts the rounds, and tells of what has changed without an event.
func (a *Auditor) keepTime(ctx context.Context) {
	defer a.stopWatches()
	lastRound, listed := time.Now(), false
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-ticks:
			if a.startRoundIfDue(lastRound, now) {
				lastRound, listed = now, false
			}
			if a.pollWatches(now) {
				a.OnChange()
			}
			listed = listed || a.reporter.enqueueAll(ctx)
		}
	}
}

// startRoundIfDue judges everything again after the interval, and when an exception has expired.
func (a *Auditor) startRoundIfDue(last, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	expired := func(e v1alpha1.PolicyException) bool { return e.Spec.Expires.After(last) && !e.Spec.Expires.After(now) }
	if now.Sub(last) < a.Interval && !slices.ContainsFunc(a.scope.Exceptions, expired) {
		return false
	}
	for _, w := range a.watches {
		a.enqueueAll(w, w.guards)
	}
	return true
}

// Failure says why a Policy could not judge some stored object, or is "".
func (a *Auditor) Failure(policy string) (first string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	consider := func(failure string) {
		if failure != "" && (first == "" || failure < first) {
			first = failure
		}
	}
	for _, w := range a.watches {
		if w.guards[policy] != nil {
			consider(w.failure)
		}
	}
	for _, failure := range a.results.failures[policy] {
		consider(failure.message)
	}
	return first
}

// Violations returns the number of a policy's, or nil if it is not audited. That is not settled while objects await its verdict.
// It is never zero while some of the objects cannot be judged, since that would say that they all pass.
func (a *Auditor) Violations(policy string) (count *int, settled bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	partial := len(a.results.failures[policy]) > 0
	for kind := range a.scope.Unseen {
		partial = partial || a.isUnseen(kind, policy)
	}
	for _, w := range a.watches {
		if w.guards[policy] == nil {
			continue
		}
		if !w.synced {
			return nil, false
		}
		count, partial = new(a.results.byPolicy[policy]), partial || w.failure != ""
	}
	if partial && a.results.byPolicy[policy] == 0 {
		count = nil
	}
	return count, a.watches != nil && a.dueByPolicy[policy] == 0
}

// isUnseen reports whether a policy judges a kind that cannot be watched. It needs the lock.
func (a *Auditor) isUnseen(kind schema.GroupVersionKind, policy string) bool {
	return slices.ContainsFunc(a.scope.Unseen[kind], func(g *pipeline.Guard) bool { return g.Name == policy })
}
