package crds

import (
	"context"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/config"
	"upfront.dev/upfront/internal/child"
)

// isOurs reports whether a stored CRD's schema came from a release of upfront. The label alone proves
// nothing, since it stays when another operator's installer replaces the schema. The schema's description
// does not, so a release must never reword that of a built-in kind.
func (s shipped) isOurs(ctx context.Context, live client.Reader, stored metav1.Object) (bool, error) {
	if stored.GetLabels()["app.kubernetes.io/part-of"] != "upfront" {
		return false, nil
	}
	if appliedByServer(stored) {
		return true, nil
	}
	var ours, theirs apiextensionsv1.CustomResourceDefinition
	text, err := config.CRDs.ReadFile(s.file)
	if err != nil {
		return false, err
	}
	if err := yaml.Unmarshal(text, &ours); err != nil {
		return false, err
	}
	if err := live.Get(ctx, client.ObjectKey{Name: stored.GetName()}, &theirs); err != nil {
		return false, err
	}
	return slices.Equal(descriptions(&ours), descriptions(&theirs)), nil
}

// appliedByServer reports whether a replica has written the schema, and nobody has changed it since.
func appliedByServer(crd metav1.Object) bool {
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
