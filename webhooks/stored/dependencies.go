package stored

import (
	"context"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The readers of a list run again after a delay that grows with their number, or a busy list would take its square.
const (
	listDelay          = time.Second
	listDelayPerReader = 50 * time.Millisecond
)

// Dependency is an object that a task has read or, without a name, a list.
type Dependency struct {
	Kind schema.GroupKind
	cache.ObjectName

	// projection is set if only some fields were read.
	projection string
}

// On returns the dependency on a whole object.
func On(kind schema.GroupVersionKind, name cache.ObjectName) Dependency {
	return Dependency{Kind: kind.GroupKind(), ObjectName: name}
}

// ReadersOf returns the tasks that have read a dependency.
func (x *Index) ReadersOf(dependency Dependency) []Task { return x.reads.ReadersOf(dependency) }

// Job is one run of a task.
type Job struct {
	*Object

	Task Task
	// Since is when the task was asked for. A fact that was read later is recent enough.
	Since time.Time
	// Unasked says that nothing has changed: it runs again after a failure, or because it has queued itself.
	Unasked bool

	index *Index
	// reads is guarded by the index's lock.
	reads []Dependency
	// clusterLists are those without a namespace that it has read by some of their fields. The lock guards them too.
	clusterLists   []contract.ObjectsNeed
	readsUnwatched atomic.Bool
}

// ReadsUnwatched reports whether it has read a list that is too busy to be followed, such as that of Pods.
func (j *Job) ReadsUnwatched() bool { return j.readsUnwatched.Load() }

// FollowClusterLists has the task run again when a list without a namespace changes, as that of the nodes.
// Such a list has too many readers for it to wake them all.
func (j *Job) FollowClusterLists(ctx context.Context) {
	j.index.mu.Lock()
	lists := j.clusterLists
	j.index.mu.Unlock()
	for _, need := range lists {
		j.followFields(ctx, need)
	}
}

// Recorded returns source, and has the index note what is asked of it. That comes first, so no change slips between.
func (j *Job) Recorded(source facts.Source) facts.Source { return recorder{source, j} }

type recorder struct {
	facts.Source

	job *Job
}

func (r recorder) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	r.job.note(On(contract.SecretKind, cache.NewObjectName(need.Namespace, need.Name)))
	return r.Source.Secret(ctx, need)
}

func (r recorder) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	kind, kinds := need.GroupVersionKind(), r.job.index.options.Kinds
	switch {
	case need.Unfollowed:
	case kind == contract.ConfigMapKind && need.Name != "" && kinds == nil:
		r.job.note(On(kind, cache.NewObjectName(need.Namespace, need.Name)))
	case kinds != nil && need.Fields == nil:
		r.job.follow(ctx, need, "", nil)
	case kinds != nil && need.Live:
		r.job.readsUnwatched.Store(true)
	case kinds != nil && need.Namespace != "" && r.job.index.options.Live.IsNamespaced(ctx, kind):
		r.job.followFields(ctx, need)
	case kinds != nil:
		r.job.index.mu.Lock()
		r.job.clusterLists = append(r.job.clusterLists, need)
		r.job.index.mu.Unlock()
	}
	return r.Source.Objects(ctx, need)
}

// followFields shares the watch from which the cache answers need.
func (j *Job) followFields(ctx context.Context, need contract.ObjectsNeed) {
	name, project := j.index.options.Facts.Projection(need)
	j.follow(ctx, need, name, project)
}

// follow watches what need asks for: its metadata, or else a projection.
func (j *Job) follow(ctx context.Context, need contract.ObjectsNeed, projection string, project informers.Projection) {
	kind := need.GroupVersionKind()
	resource, err := j.index.options.Kinds.LookupAnyVersion(ctx, kind)
	if err != nil || !resource.Served() {
		return
	}
	need.Namespace = resource.Scope(need.Namespace)
	j.note(Dependency{kind.GroupKind(), cache.NewObjectName(need.Namespace, need.Name), projection})
	j.watch(Dependency{Kind: kind.GroupKind(), projection: projection}, resource, project)
}

func (j *Job) note(read Dependency) {
	j.index.mu.Lock()
	defer j.index.mu.Unlock()
	j.index.reads.Track(j.Task, read)
	j.reads = append(j.reads, read)
}

// dependencyWatch follows a kind for as long as some of the guards that read it are in force.
type dependencyWatch struct {
	informer *informers.Handle
	guards   sets.Set[*pipeline.Guard]
}

// watch takes a dependency without a name.
func (j *Job) watch(kind Dependency, resource discovery.Resource, project informers.Projection) {
	x := j.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.has(j.Task) {
		return
	}
	acquire := func() *informers.Handle {
		wake := func(name cache.ObjectName) { x.wakeReaders(kind, name) }
		if project != nil {
			return x.options.Informers.AcquireProjection(resource, kind.projection, project, wake)
		}
		return x.options.Informers.Acquire(resource, wake)
	}
	if w := x.dependencies[kind]; w == nil {
		x.dependencies[kind] = &dependencyWatch{acquire(), sets.New[*pipeline.Guard]()}
	} else if w.informer.Resource != resource {
		w.informer.Release()
		w.informer = acquire()
	}
	x.dependencies[kind].guards.Insert(j.Guards...)
}

func (x *Index) wakeReaders(kind Dependency, name cache.ObjectName) {
	x.mu.Lock()
	defer x.mu.Unlock()
	object, list := kind, kind
	object.ObjectName, list.Namespace = name, name.Namespace
	for _, task := range x.reads.ReadersOf(object) {
		x.enqueue(task, 0)
	}
	x.wakeListers(list)
	x.wakeListers(kind)
}

// wakeListers lets one timer serve all changes until it fires, so that a change costs nothing for each reader.
// It serves those too who first read the list meanwhile, since the cache may have lacked the change.
func (x *Index) wakeListers(list Dependency) {
	if x.changedLists.Has(list) {
		return
	}
	listers := len(x.reads.ReadersOf(list))
	x.changedLists.Insert(list)
	time.AfterFunc(listDelay+time.Duration(listers)*listDelayPerReader, func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.changedLists.Delete(list)
		for _, task := range x.reads.ReadersOf(list) {
			x.enqueue(task, 0)
		}
	})
}

// secretChanges uses the manager's cache, which has the metadata of all Secrets anyway.
func (x *Index) secretChanges(mgr manager.Manager) source.TypedSource[Task] {
	secret := untyped.Metadata(contract.SecretKind)
	readers := func(_ context.Context, secret *metav1.PartialObjectMetadata) []Task {
		return x.ReadersOf(On(contract.SecretKind, cache.MetaObjectToName(secret)))
	}
	return source.TypedKind(mgr.GetCache(), secret, handler.TypedEnqueueRequestsFromMapFunc(readers))
}

// releaseDependencies stops the watches whose guards have all gone. It needs the lock.
func (x *Index) releaseDependencies() {
	inForce := sets.New[*pipeline.Guard]()
	for _, target := range x.scope.Targets {
		inForce.Insert(target.Guards...)
	}
	for kind, w := range x.dependencies {
		w.guards = w.guards.Intersection(inForce)
		if len(w.guards) == 0 {
			w.informer.Release()
			delete(x.dependencies, kind)
		}
	}
}
