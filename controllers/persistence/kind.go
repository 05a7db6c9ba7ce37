// Package persistence converges Persistence resources: one StatefulSet, an
// instance, for each selected node, pinned there by labels on the node.
package persistence

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/edge/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
)

type persistence = v1alpha1.Persistence

var persistenceKind = v1alpha1.GroupVersion.WithKind("Persistence")

type reconciler struct {
	*controllers.Kind[*persistence]

	sweeper *sweeper
}

// Setup adds the shared loop and the sweeper to mgr.
func (r reconciler) Setup(ctx context.Context, mgr *discovery.Manager, key keyring.Key) error {
	r.sweeper.active = newActiveLister(mgr.GetCache(), key)
	if err := r.Kind.Setup(ctx, mgr, key); err != nil {
		return err
	}
	return r.sweeper.setup(mgr)
}

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	sweeper := &sweeper{}
	return reconciler{sweeper: sweeper, Kind: &controllers.Kind[*persistence]{
		GVK:     persistenceKind,
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		// Cached metadata alone would lack the annotation that retains an instance.
		Owns:    []controllers.Type{{Object: &appsv1.StatefulSet{}, WithStatus: true}},
		Watches: watches,
		Render: func(ctx context.Context, cluster *controllers.Cluster, p *persistence) ([]child.Child, error) {
			if err := checkNoTakeover(ctx, cluster, p); err != nil {
				return nil, err
			}
			if err := checkNoCycle(ctx, sweeper.active, p); err != nil {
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
