// Package workloadmonitor converges WorkloadMonitor resources and their Workloads.
//
// A Workload, here a record, belongs to its source: the Pod, claim or Service that
// it describes. So records are no monitor's children. Their own reconciler writes them one
// at a time, and the shared loop only counts Pods and reports on that work.
package workloadmonitor

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
)

var monitorKind = v1alpha1.GroupVersion.WithKind("WorkloadMonitor")

type reconciler struct {
	controllers.Kind[*v1alpha1.WorkloadMonitor]
}

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	return &reconciler{controllers.Kind[*v1alpha1.WorkloadMonitor]{
		GVK:     monitorKind,
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		// There is nothing to rehearse: only a monitor's name could make a record invalid, and a rule checks that.
		RenderPreview:      func(*v1alpha1.WorkloadMonitor) ([]child.Child, error) { return nil, nil },
		Status:             status,
		Events:             events,
		StatusRequeueDelay: time.Second,
	}}
}

// Setup adds the records' reconciler and the shared loop to mgr.
func (r *reconciler) Setup(ctx context.Context, mgr *discovery.Manager, key keyring.Key) error {
	cached, err := newView(ctx, mgr, key)
	if err != nil {
		return err
	}
	records := &recordReconciler{view: cached, writer: mgr.GetClient()}
	progress := &progress{view: cached, failure: records.failure}

	kind := r.Kind
	kind.Render, kind.Observe, kind.Watches = progress.check, cached.pods, progress.watches
	if err := kind.Setup(ctx, mgr, key); err != nil {
		return err
	}
	return records.setup(mgr)
}
