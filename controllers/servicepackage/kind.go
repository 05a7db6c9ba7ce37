// Package servicepackage converges ServicePackage resources.
package servicepackage

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/kappital/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

type servicePackage = v1alpha1.ServicePackage

// New returns the kind's reconciler.
func New() controllers.Reconciler {
	return &controllers.Kind[*servicePackage]{
		GVK:     v1alpha1.GroupVersion.WithKind("ServicePackage"),
		Schemes: runtime.NewSchemeBuilder(v1alpha1.AddToScheme, apiextensionsv1.AddToScheme),
		Owns: []controllers.Type{
			// Deleting a CRD would delete its users' objects.
			{Object: &apiextensionsv1.CustomResourceDefinition{}, Permanent: true},
			{Object: &corev1.ServiceAccount{}},
			{Object: &rbacv1.ClusterRole{}},
			{Object: &rbacv1.ClusterRoleBinding{}},
			{Object: &appsv1.Deployment{}, WithStatus: true},
			{Object: &appsv1.DaemonSet{}, WithStatus: true},
			{Object: &appsv1.StatefulSet{}, WithStatus: true},
		},
		OwnerLabel: "core.kappital.io/package",
		Render: func(_ context.Context, _ *controllers.Cluster, pkg *servicePackage) ([]child.Child, error) {
			if phase, due := announcement(pkg); due {
				// Writing the phase brings the pass that does the work.
				return nil, controllers.Waiting.Errorf(string(phase), "%s", messages[phase])
			}
			return render(pkg)
		},
		RenderPreview: render,
		Observe:       observeCRDs,
		Status:        status,
		Finalizer:     "core.kappital.io/cleanup",
		Finalize: func(ctx context.Context, cluster *controllers.Cluster, _ *servicePackage) error {
			return cluster.DeleteChildren(ctx)
		},
	}
}
