// Package persistence converges Persistence resources: one StatefulSet, an
// instance, for each selected node, pinned there by labels on the node.
package persistence

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/api/edge/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/untyped"
)

type persistence = v1alpha1.Persistence

var persistenceKind = v1alpha1.GroupVersion.WithKind("Persistence")

type reconciler struct {
	*controllers.Kind[*persistence]

	sweeper *sweeper
}

// Setup adds the shared loop and the sweeper to mgr.
func (r reconciler) Setup(ctx context.Context, mgr *discovery.Manager, key keyring.Key) error {
	r.sweeper.resources.cache, r.sweeper.resources.key = mgr.GetCache(), key
	if err := r.Kind.Setup(ctx, mgr, key); err != nil {
		return err
	}
	return r.sweeper.setup(mgr)
}

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	resources := &lister{}
	sweeper := &sweeper{resources: resources}
	return reconciler{sweeper: sweeper, Kind: &controllers.Kind[*persistence]{
		GVK:     persistenceKind,
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		// Cached metadata alone would lack the annotation that retains an instance.
		Owns:    []controllers.Type{{Object: &appsv1.StatefulSet{}, WithStatus: true}},
		Watches: resources.watches,
		Render: func(ctx context.Context, cluster *controllers.Cluster, p *persistence) ([]child.Child, error) {
			if err := checkNoTakeover(ctx, cluster, p); err != nil {
				return nil, err
			}
			if err := checkNoCycle(ctx, resources, p); err != nil {
				return nil, err
			}
			placements, err := readPlacements(ctx, cluster, p)
			if err != nil {
				return nil, err
			}
			return render(p, placements)
		},
		RenderPreview: preview,
		Slot:          nodeOf,
		Prepare:       labelNode,
		Retain:        retained,
		Tidy:          sweeper.afterPass,
		Status:        status,
		Reason:        reason,
		Finalizer:     "persistence.edge.ncr.com/cleanup",
		Finalize: func(ctx context.Context, cluster *controllers.Cluster, _ *persistence) error {
			if err := cluster.DeleteChildren(ctx); err != nil {
				return err
			}
			// No pass follows to catch what the cache has not seen yet.
			return sweeper.sweep(ctx, cluster, cluster.Live, cluster.Live)
		},
	}}
}

// Nodes and claims are read as metadata only.
var (
	nodeKind  = corev1.SchemeGroupVersion.WithKind("Node")
	claimKind = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
)

// watches wakes every resource for a node, those of its namespace for an instance's
// claim, and those that select by pins for another resource, which may make or break a cycle.
func (l *lister) watches(informers cache.Cache) []source.Source {
	requests := func(ctx context.Context, namespace string, concerned func(*persistence) bool) []reconcile.Request {
		all, err := l.list(ctx, func(one listed) bool {
			return (namespace == metav1.NamespaceAll || one.resource.Namespace == namespace) && concerned(one.resource)
		})
		if err != nil {
			log.FromContext(ctx).Error(err, "Listing resources to wake", "kind", persistenceKind.Kind)
		}
		var requests []reconcile.Request
		for _, p := range all {
			requests = append(requests, controllers.Request(p.Namespace, p.Name))
		}
		return requests
	}
	wake := func(ctx context.Context, object client.Object) []reconcile.Request {
		if object.GetNamespace() != "" && object.GetLabels()[instanceLabel] == "" {
			return nil
		}
		return requests(ctx, object.GetNamespace(), func(*persistence) bool { return true })
	}
	wakeDependents := func(ctx context.Context, object client.Object) []reconcile.Request {
		// Only a resource that selects by pins can be part of a cycle. Of an update, both versions are asked.
		p, err := controllers.Decode[*persistence](object.(*unstructured.Unstructured).Object)
		if err != nil || len(selectedBases(p)) == 0 {
			return nil
		}
		return requests(ctx, metav1.NamespaceAll, func(p *persistence) bool { return len(selectedBases(p)) > 0 })
	}
	// At start-up every resource has a pass anyway.
	isNew := predicate.Funcs{CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList }}
	watch := func(object client.Object, wake handler.MapFunc, changed predicate.Predicate) source.Source {
		return source.Kind(informers, object, handler.EnqueueRequestsFromMapFunc(wake), isNew, changed)
	}
	return []source.Source{
		watch(untyped.Metadata(nodeKind), wake, predicate.LabelChangedPredicate{}),
		watch(untyped.Metadata(claimKind), wake, predicate.LabelChangedPredicate{}),
		watch(untyped.Object(persistenceKind), wakeDependents, specOrStampChanged),
	}
}

func listNodes(ctx context.Context, reader client.Reader) ([]metav1.PartialObjectMetadata, error) {
	nodes, err := untyped.ListMetadata(ctx, reader, nodeKind)
	if err != nil {
		return nil, controllers.Failed.Errorf(reasonUnableToGetNode, "listing nodes: %w", err)
	}
	return nodes, nil
}
