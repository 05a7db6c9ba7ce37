// Package inuse judges the deletion of a Secret or a ConfigMap, or of one of its keys, by what that would
// newly break. Every replica has an index of the consumers of each, so no verdict needs a list.
package inuse

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

// maxPending is how many objects of a namespace may await the index and still be judged, in case they are consumers.
const maxPending = 32

// Options are what an Index works with.
type Options struct {
	Live      facts.Source
	Facts     *facts.Cache
	Informers *informers.Pool
	Key       keyring.Key
}

// Index knows the consumers of each Secret and ConfigMap: the objects whose guards ask for it.
type Index struct {
	Options

	objects *stored.Index
	// writers are those of the last Update.
	writers []facts.Writer
}

// New adds an index to mgr. It outlives mgr, as the webhooks do when the Lease is lost.
func New(mgr manager.Manager, options Options) (*Index, error) {
	x := newIndex(options)
	return x, x.objects.AddTo(mgr, false)
}

func newIndex(options Options) *Index {
	return &Index{Options: options, objects: stored.NewIndex(stored.Options{
		Name: "in-use", Live: options.Live, Informers: options.Informers,
		// The controller that has made an object counts in its place, and is not held up when it cleans up.
		Skips: func(_ *pipeline.Guard, maker owners.Maker) bool { return maker != owners.Author },
		Run:   askForNeeds, MaxRetryDelay: time.Minute, OnGone: func(stored.Task) {},
	})}
}

// Update has the objects indexed whose guards read keys. It serves one goroutine.
func (x *Index) Update(scope pipeline.Scope) {
	targets := map[schema.GroupVersionKind]pipeline.Target{}
	for kind, target := range scope.Targets {
		target.Guards = keyReaders(target.Guards)
		if len(target.Guards) > 0 && target.Resource.Watchable {
			targets[kind] = target
		}
	}
	scope.Targets = targets
	x.objects.Update(scope)
	if !reflect.DeepEqual(x.writers, scope.Writers) {
		// The watch of a writer's kind must not outlive the Policy that declares it.
		x.Facts.Forget(forWriters)
		x.writers = scope.Writers
	}
}

// keyReaders returns those of guards that read keys, and that a webhook runs.
func keyReaders(guards []*pipeline.Guard) []*pipeline.Guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g *pipeline.Guard) bool {
		return !g.Rules.Reads().Keys || g.Mode.Action == pipeline.Audit
	})
}

// askForNeeds has the index note the Secrets and ConfigMaps that an object's guards ask for, given no other fact.
func askForNeeds(ctx context.Context, job *stored.Job) error {
	for _, guard := range job.Guards {
		// A namespace's labels may change, so they count only in the verdict.
		everywhere := guard.WithoutRequest()
		everywhere.Match.Namespaces = nil
		if err := job.Gather(ctx, everywhere, job.Recorded(facts.WithoutRequester(noFacts{}, true))); err != nil {
			return err
		}
	}
	return nil
}

// consumersOf returns the objects that may use a Secret or a ConfigMap, and how many more are not indexed yet.
func (x *Index) consumersOf(used stored.Dependency) (consumers []stored.Task, unindexed int) {
	// In the order in which a task moves on, so that none is missed.
	backlog := slices.Collect(x.objects.Pending)
	state := x.objects.State()
	local, reachingOut := sets.New[stored.Task](), sets.New[stored.Task]()
	for _, task := range slices.AppendSeq(backlog, maps.Keys(state.Failures)) {
		if task.Namespace == used.Namespace {
			local.Insert(task)
		}
		if mayReachOut(task, state.Kinds[task.Kind].Guards) {
			reachingOut.Insert(task)
		}
	}
	judged := sets.New(x.objects.ReadersOf(used)...)
	for _, pending := range []sets.Set[stored.Task]{local, reachingOut} {
		if len(pending) <= maxPending {
			maps.Copy(judged, pending)
		}
	}
	return judged.UnsortedList(), local.Union(reachingOut).Difference(judged).Len()
}

// mayReachOut reports whether an object may use something of another namespace.
// Kubernetes' own kinds cannot, but a Policy on them may read anything.
func mayReachOut(object stored.Task, guards []*pipeline.Guard) bool {
	anywhere := object.Namespace == "" || !scheme.Scheme.Recognizes(object.Kind)
	return slices.ContainsFunc(guards, func(g *pipeline.Guard) bool {
		return (anywhere || !g.Mode.Webhook.ServesCatalog()) && !g.Match.Excludes(object.Namespace)
	})
}
