// Package stored runs guards on objects that nobody is submitting, for the audits and for what is in use.
package stored

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/internal/tracker"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// Timeout keeps one object from holding up the rest.
const Timeout = 15 * time.Second

// Options say what an Index does with the objects.
type Options struct {
	// Name is that of the controller and its queue.
	Name      string
	Live      facts.Source
	Informers *informers.Pool
	// PerPolicy gives each guard a task of its own. Otherwise an object has one task for all.
	PerPolicy bool
	// Skips reports whether what has made an object keeps a guard from it.
	Skips func(*pipeline.Guard, owners.Maker) bool
	// Kinds, if set, has a task run again when anything that it has read changes.
	// Otherwise only the Secrets and ConfigMaps that it has read are noted.
	Kinds *discovery.Cache
	// Facts is needed with Kinds, for the lists that are read by some of their fields.
	Facts *facts.Cache
	// Run does a task. If it fails, it is tried again within MaxRetryDelay.
	Run           func(context.Context, *Job) error
	MaxRetryDelay time.Duration
	// OnGone is told of a task whose object has gone, is going or is skipped.
	OnGone func(Task)
}

// Task is the work on one stored object. Policy is the name of a guard, or "" for all.
type Task struct {
	Policy string
	Kind   schema.GroupVersionKind
	cache.ObjectName
}

// Index runs the tasks of a scope when their objects or guards change, and knows what each has read.
// It keeps few objects: it watches metadata, and reads each object when its turn comes.
type Index struct {
	Queue workqueue.TypedRateLimitingInterface[Task]

	options Options
	turns   *fairQueue
	backoff workqueue.TypedRateLimiter[Task]
	reads   tracker.Tracker[Task, Dependency]
	// recent spares reading an object once for each policy.
	recent *lru.Cache

	mu    sync.Mutex
	scope pipeline.Scope
	// watches is nil until the first Update.
	watches      map[schema.GroupVersionKind]*watch
	dependencies map[Dependency]*dependencyWatch
	// changedLists are those whose readers are about to be queued.
	changedLists sets.Set[Dependency]
	// pending holds when each task that waits was last asked for, by policy.
	pending  map[string]map[Task]time.Time
	failures map[Task]error
}

// NewIndex returns an index without a scope.
func NewIndex(options Options) *Index {
	const recentObjects = 16
	turns := &fairQueue{byPolicy: map[string]*flow{}}
	return &Index{
		Queue: turns.workqueue(options.Name), options: options, turns: turns, recent: lru.New(recentObjects),
		backoff:      workqueue.NewTypedItemExponentialFailureRateLimiter[Task](time.Second, options.MaxRetryDelay),
		dependencies: map[Dependency]*dependencyWatch{},
		changedLists: sets.New[Dependency](),
		pending:      map[string]map[Task]time.Time{},
		failures:     map[Task]error{},
	}
}

// AddTo has mgr work on the queue. One worker keeps it from crowding admission.
// The watches outlive mgr, and what changes from then on stays pending.
func (x *Index) AddTo(mgr manager.Manager, onlyOnLeader bool) error {
	ctrl, err := controller.NewTyped(x.options.Name, mgr, controller.TypedOptions[Task]{
		Reconciler: x, NeedLeaderElection: &onlyOnLeader, ReconciliationTimeout: Timeout,
		NewQueue: func(string, workqueue.TypedRateLimiter[Task]) workqueue.TypedRateLimitingInterface[Task] {
			return x.Queue
		},
	})
	if err != nil || x.options.Kinds == nil {
		return err
	}
	return ctrl.Watch(x.secretChanges(mgr))
}

// Reconcile runs one task.
func (x *Index) Reconcile(ctx context.Context, task Task) (reconcile.Result, error) {
	start := time.Now()
	x.mu.Lock()
	job := &Job{Task: task, Since: cmp.Or(x.pending[task.Policy][task], start), index: x}
	x.mu.Unlock()
	job.Unasked = job.Since.Equal(start)
	var err error
	job.Object, err = x.Read(ctx, task, true)
	if job.Object != nil {
		err = x.options.Run(ctx, job)
	} else if err == nil {
		x.options.OnGone(task)
	}
	x.turns.charge(task.Policy, time.Since(start))

	x.mu.Lock()
	defer x.mu.Unlock()
	if x.pending[task.Policy][task].Equal(job.Since) {
		x.clearPending(task)
	}
	switch {
	case !x.has(task):
		x.forget(task)
	case err != nil:
		x.failures[task] = err
		return reconcile.Result{RequeueAfter: x.backoff.When(task)}, nil // State tells of the error.
	default:
		x.clearFailure(task)
		x.reads.Replace(task, job.reads...)
	}
	return reconcile.Result{}, nil
}

// Read returns a task's object, or nil if it has gone, is going or has no guards.
// With reuse it may be one that was just read, in the version that the watch has. Without, it has its managed fields.
func (x *Index) Read(ctx context.Context, task Task, reuse bool) (object *Object, _ error) {
	x.mu.Lock()
	scope := x.scope
	guards, version := x.lookUp(task)
	x.mu.Unlock()
	if len(guards) == 0 {
		return object, nil
	}
	key := objectVersion{task.Kind, task.ObjectName, version}
	recent, _ := x.recent.Get(key)
	content, found := recent.(*unstructured.Unstructured)
	if !found || !reuse {
		need := contract.ObjectNeed(task.Kind, task.Namespace, task.Name)
		need.ManagedFields = !reuse
		fact, err := x.options.Live.Objects(ctx, need)
		if err != nil || len(fact.Items) == 0 {
			return nil, err
		}
		content = &unstructured.Unstructured{Object: fact.Items[0]}
		key.version = content.GetResourceVersion()
	}
	if reuse {
		x.recent.Add(key, content)
	}
	if content.GetDeletionTimestamp() == nil {
		object = &Object{Unstructured: content, Guards: guards, Scope: scope}
	}
	return object, nil
}

type objectVersion struct {
	kind    schema.GroupVersionKind
	name    cache.ObjectName
	version string
}

// The methods from here on need the lock.

func (x *Index) enqueue(task Task, delay time.Duration) {
	if x.pending[task.Policy] == nil {
		x.pending[task.Policy] = map[Task]time.Time{}
	}
	x.pending[task.Policy][task] = time.Now()
	x.Queue.AddAfter(task, delay)
}

func (x *Index) clearPending(task Task) {
	delete(x.pending[task.Policy], task)
	if len(x.pending[task.Policy]) == 0 {
		delete(x.pending, task.Policy)
	}
}

func (x *Index) forget(task Task) {
	x.clearPending(task)
	x.clearFailure(task)
	x.reads.Forget(task)
}

func (x *Index) clearFailure(task Task) {
	delete(x.failures, task)
	x.backoff.Forget(task)
}

// Object is a stored object, with what it is judged by.
type Object struct {
	*unstructured.Unstructured

	Guards []*pipeline.Guard
	Scope  pipeline.Scope
	// Rehearsal, if set, is the client for the dry-runs of Judge.
	Rehearsal rehearsal.Client
}

// Judge returns what one guard finds. An error means that its verdict is not complete.
func (o *Object) Judge(ctx context.Context, guard *pipeline.Guard, source facts.Source) (finding.List, error) {
	return (&pipeline.Pipeline{Facts: source, Rehearsal: o.Rehearsal}).Judge(ctx, o.request(guard))
}

// JudgeForGood is Judge where what is absent will stay so, whatever effect the admin has given the rule on that.
func (o *Object) JudgeForGood(ctx context.Context, guard *pipeline.Guard, source facts.Source) (finding.List, error) {
	guard = guard.WithoutRequest()
	guard.Effects = nil
	request := o.request(guard)
	request.Complete = true
	return (&pipeline.Pipeline{Facts: source}).Judge(ctx, request)
}

// Gather only asks source for the facts that one guard needs.
func (o *Object) Gather(ctx context.Context, guard *pipeline.Guard, source facts.Source) error {
	return (&pipeline.Pipeline{Facts: source}).Gather(ctx, o.request(guard))
}

// Selected returns those of its guards that match it. They are not complete if its namespace's labels are unknown.
func (o *Object) Selected(ctx context.Context, source facts.Source) (_ []*pipeline.Guard, complete bool, _ error) {
	request := o.request(nil)
	request.Guards = o.Guards
	return (&pipeline.Pipeline{Facts: source}).Selects(ctx, request)
}

func (o *Object) request(guard *pipeline.Guard) pipeline.Request {
	request := o.Scope.Request(guard)
	request.Object = o.Unstructured
	return request
}

// Covers reports whether the name of a namespace leaves any of guards to judge its objects.
func Covers(guards []*pipeline.Guard, namespace string) bool {
	return slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return !g.Match.Excludes(namespace) })
}
