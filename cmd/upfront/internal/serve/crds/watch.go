package crds

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/singleton"
)

// Watch calls lost with the name of a CRD of the group, whenever it finds that one has become another's.
func (g Group) Watch(mgr manager.Manager, lost func(name string)) error {
	var watched []client.Object
	for _, s := range g.shipped() {
		watched = append(watched, s.empty())
	}
	return singleton.AddController(mgr, "crds-"+g.Name, func(ctx context.Context) (reconcile.Result, error) {
		_, foreign, err := g.examine(ctx, mgr.GetAPIReader())
		if foreign != "" {
			lost(foreign)
		}
		return reconcile.Result{}, err
	}, watched...)
}
