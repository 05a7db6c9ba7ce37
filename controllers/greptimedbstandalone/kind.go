// Package greptimedbstandalone converges GreptimeDBStandalone resources.
package greptimedbstandalone

import (
	"cmp"
	"context"
	"time"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

type standalone = v1alpha1.GreptimeDBStandalone

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	return &controllers.Kind[*standalone]{
		GVK:     v1alpha1.GroupVersion.WithKind("GreptimeDBStandalone"),
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme, monitoringv1.AddToScheme),
		Owns: []controllers.Type{
			{Object: &corev1.Service{}},
			{Object: &corev1.ConfigMap{}},
			{Object: &corev1.Secret{}},
			{Object: &appsv1.StatefulSet{}, WithStatus: true},
			{Object: &monitoringv1.PodMonitor{}, CRD: "podmonitors.monitoring.coreos.com"},
		},
		Render: func(ctx context.Context, cluster *controllers.Cluster, db *standalone) ([]child.Child, error) {
			secrets, err := readSecrets(ctx, cluster, db)
			if err != nil {
				return nil, cmp.Or(pause(ctx, cluster, db), err)
			}
			return render(db, secrets)
		},
		RenderPreview: func(db *standalone) ([]child.Child, error) { return render(db, placeholderSecrets(db)) },
		Status:        status,
		Events:        events,
		Finalizer:     "greptimedbstandalone.greptime.io/finalizer",
		Finalize:      deleteClaims,
		MaxRetryDelay: 5 * time.Second,
	}
}
