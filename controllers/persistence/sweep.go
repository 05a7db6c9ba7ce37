package persistence

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/untyped"
)

// sweeper removes the node labels that pin nothing. It knows them by their form
// alone, so neither a rename nor a crash can leave one behind.
type sweeper struct {
	resources *lister
	// mu keeps the passes of several resources from patching a node for the same label.
	mu sync.Mutex
}

// nodeLabel is one label of one node.
type nodeLabel struct{ node, key, value string }

func (s *sweeper) afterPass(
	ctx context.Context, cluster *controllers.Cluster, _ *persistence, outcome controllers.Outcome,
) error {
	if outcome.Changed {
		// The cache may still show the instances that this pass has deleted.
		return s.sweep(ctx, cluster, cluster, cluster.Live)
	}
	return s.sweep(ctx, cluster, cluster, cluster, cluster.Live)
}

// sweep removes a label unless a resource wants it, or one of instanceReaders shows an
// instance that it pins. They are asked in turn, for as long as a label is in doubt.
func (s *sweeper) sweep(
	ctx context.Context, cluster *controllers.Cluster, nodeReader client.Reader, instanceReaders ...client.Reader,
) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	nodes, err := listNodes(ctx, nodeReader)
	if err != nil {
		return err
	}
	resources, err := s.resources.active(ctx)
	if err != nil {
		return err
	}
	stale := unwantedLabels(nodes, resources)
	for _, reader := range instanceReaders {
		if len(stale) == 0 {
			return nil
		}
		instances, err := listInstances(ctx, reader)
		if err != nil {
			return err
		}
		pinned := sets.New[string]()
		for i := range instances {
			pinned.Insert(instances[i].Name)
		}
		stale = slices.DeleteFunc(stale, func(label nodeLabel) bool { return pinned.Has(label.value) })
	}
	return removeLabels(ctx, cluster, stale)
}

// unwantedLabels returns the pins on nodes that no resource of their base selects, unless it is stalled by its terms.
// Pins are set before the instance is applied, so a wanted one may have no instance yet.
func unwantedLabels(nodes []metav1.PartialObjectMetadata, resources []*persistence) []nodeLabel {
	graph := newSelectionGraph(resources)
	selectors := map[string][]nodeSelector{}
	for _, p := range resources {
		if selects, err := selectorOf(p); err == nil && !graph.inCycle(p) {
			selectors[baseOf(p)] = append(selectors[baseOf(p)], selects)
		}
	}
	var unwanted []nodeLabel
	for _, node := range nodes {
		selected := func(selects nodeSelector) bool { return selects(node.ObjectMeta) }
		for key, value := range node.Labels {
			if base, ok := pinBase(node.ObjectMeta, key); ok && !slices.ContainsFunc(selectors[base], selected) {
				unwanted = append(unwanted, nodeLabel{node.Name, key, value})
			}
		}
	}
	return unwanted
}

// pinBase returns the base of a node's label if that is a pin. Others use the same prefixes.
func pinBase(node metav1.ObjectMeta, key string) (string, bool) {
	_, base, _ := strings.Cut(key, "/")
	keys := pinKeys(base)
	if !slices.Contains(keys[:], key) {
		return "", false
	}
	value := node.Labels[key]
	// A plain name could be somebody's own value, but hardly under both keys.
	isPlain := value == plainName(base, node.Name) && node.Labels[keys[0]] == node.Labels[keys[1]]
	return base, isPlain || value == hashedName(base, node.Name)
}

func removeLabels(ctx context.Context, cluster *controllers.Cluster, labels []nodeLabel) error {
	byNode := map[string][]nodeLabel{}
	for _, label := range labels {
		byNode[label.node] = append(byNode[label.node], label)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(byNode)) {
		isStale := func(key, value string) bool { return slices.Contains(byNode[name], nodeLabel{name, key, value}) }
		err := relabel(ctx, cluster, name, func(node *metav1.ObjectMeta) error {
			maps.DeleteFunc(node.Labels, isStale)
			return nil
		})
		errs = append(errs, client.IgnoreNotFound(err))
	}
	return errors.Join(errs...)
}

// setup adds a controller that sweeps when no pass would. A resource that
// was never admitted has no finalizer, and an orphaned instance has no resource.
func (s *sweeper) setup(mgr manager.Manager) error {
	cluster := &controllers.Cluster{Client: mgr.GetClient(), Live: mgr.GetAPIReader()}
	// All events share one request, so a burst of them brings few sweeps.
	everything := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return make([]reconcile.Request, 1)
	})
	instanceDeleted := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
		DeleteFunc: func(e event.DeleteEvent) bool { return isInstance(e.Object) },
	}
	return builder.ControllerManagedBy(mgr).Named("persistence-node-labels").
		WithOptions(controller.Options{
			ReconciliationTimeout: 5 * time.Minute, RateLimiter: controllers.Backoff(time.Minute),
		}).
		// At start-up every node counts as new, which covers what was deleted in the meantime.
		Watches(untyped.Metadata(nodeKind), everything, builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(untyped.Object(persistenceKind), everything, builder.WithPredicates(specOrStampChanged)).
		Watches(&appsv1.StatefulSet{}, everything, builder.WithPredicates(instanceDeleted)).
		Complete(reconcile.Func(func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
			return reconcile.Result{}, s.sweep(ctx, cluster, cluster, cluster, cluster.Live)
		}))
}
