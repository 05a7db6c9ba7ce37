package facts

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/policies/contract"
)

// CRDKind is the kind of a CustomResourceDefinition.
var CRDKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// CRD returns the definition of a kind, or nil if source has none.
func CRD(ctx context.Context, source Source, kind schema.GroupVersionKind) (crd *apiextensionsv1.CustomResourceDefinition, _ error) {
	served, err := source.Kind(ctx, contract.NeedOf(kind))
	if err != nil || served == nil || served.Plural == "" || kind.Group == "" {
		return crd, err
	}
	need := contract.ObjectNeed(CRDKind, "", served.Plural+"."+kind.Group)
	need.Live = true
	found, err := source.Objects(ctx, need)
	if err != nil || found == nil || len(found.Items) == 0 {
		return crd, err
	}
	crd = &apiextensionsv1.CustomResourceDefinition{}
	return crd, runtime.DefaultUnstructuredConverter.FromUnstructured(found.Items[0], crd)
}
