package crds

import (
	"context"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/config"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/singleton"
)

// Watch calls lost with the name of a CRD of the group, whenever it finds that one has become another's.
func (g Group) Watch(mgr manager.Manager, lost func(name string)) error {
	var watched []client.Object
	for _, s := range g.shipped() {
		watched = append(watched, s.empty())
	}
	return singleton.AddController(mgr, "crds-"+g.Name, func(ctx context.Context) (reconcile.Result, error) {
		_, foreign, err := g.readStored(ctx, mgr.GetAPIReader())
		if foreign != "" {
			lost(foreign)
		}
		return reconcile.Result{}, err
	}, watched...)
}

// isOurs reports whether a stored CRD's schema came from a release of upfront. The label alone proves
// nothing, since it stays when another operator's installer replaces the schema. The schema's description
// does not, so a release must never reword that of a built-in kind.
func (s shipped) isOurs(ctx context.Context, live client.Reader, stored metav1.Object) (bool, error) {
	if stored.GetLabels()["app.kubernetes.io/part-of"] != "upfront" {
		return false, nil
	}
	if appliedByReplica(stored) {
		return true, nil
	}
	ours, err := config.CRD(s.resource.Group, s.resource.Resource)
	if err != nil {
		return false, err
	}
	var theirs apiextensionsv1.CustomResourceDefinition
	if err := live.Get(ctx, client.ObjectKey{Name: stored.GetName()}, &theirs); err != nil {
		return false, err
	}
	return slices.Equal(descriptions(ours), descriptions(&theirs)), nil
}

// appliedByReplica reports whether a replica has written the schema, and nobody has changed it since.
func appliedByReplica(crd metav1.Object) bool {
	_, hasDigest := crd.GetAnnotations()[child.DigestAnnotation]
	return hasDigest && child.Holds(crd, "spec", "versions")
}

func descriptions(crd *apiextensionsv1.CustomResourceDefinition) (all []string) {
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			all = append(all, version.Schema.OpenAPIV3Schema.Description)
		}
	}
	return all
}
