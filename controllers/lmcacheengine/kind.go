// Package lmcacheengine converges LMCacheEngine resources.
package lmcacheengine

import (
	"context"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
)

type engine = v1alpha1.LMCacheEngine

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	return &controllers.Kind[*engine]{
		GVK:     v1alpha1.GroupVersion.WithKind("LMCacheEngine"),
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme, monitoringv1.AddToScheme),
		Owns: []controllers.Type{
			{Object: &corev1.Secret{}},
			{Object: &appsv1.DaemonSet{}, WithStatus: true},
			{Object: &corev1.Service{}},
			{Object: &corev1.ConfigMap{}},
			{Object: &monitoringv1.ServiceMonitor{}, CRD: "servicemonitors.monitoring.coreos.com"},
		},
		Reads: []controllers.Type{
			{Object: untyped.Object(coordinatorKind), CRD: "lmcachecoordinators.lmcache.lmcache.ai"},
		},
		Render: func(ctx context.Context, cluster *controllers.Cluster, e *engine) ([]child.Child, error) {
			in, err := readInputs(ctx, cluster, e)
			if err != nil {
				return nil, err
			}
			return render(e, in)
		},
		RenderPreview:     func(e *engine) ([]child.Child, error) { return render(e, placeholderInputs(e)) },
		Status:            status,
		Observe:           listPods,
		Watches:           watchPods,
		ObsoleteFinalizer: "lmcache.ai/cleanup",
	}
}
