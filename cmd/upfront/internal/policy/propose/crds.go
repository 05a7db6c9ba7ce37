package propose

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/untyped"
)

// CRDs are what a proposal is made from.
type CRDs []*apiextensionsv1.CustomResourceDefinition

// FromFiles returns the CRDs among inputs.
func FromFiles(inputs manifest.Inputs) (crds CRDs, err error) {
	for _, problem := range inputs.Problems {
		if !problem.NotKubernetes {
			return nil, errors.New(problem.String())
		}
	}
	for _, object := range inputs.Objects {
		if object.GroupVersionKind() == discovery.CRDKind {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd); err != nil {
				return nil, fmt.Errorf("%s: CRD %q: %w", object.File(), object.GetName(), err)
			}
			crds = append(crds, crd)
		}
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("the file holds no CustomResourceDefinition of %s", discovery.CRDKind.GroupVersion())
	}
	return crds, nil
}

// FromCluster returns the CRD of a kind, which is written as for kubectl: Widget, widgets or widgets.example.com.
func FromCluster(ctx context.Context, cluster client.Client, kind string) (CRDs, error) {
	written := schema.ParseGroupResource(strings.ToLower(kind))
	resources, err := cluster.RESTMapper().ResourcesFor(written.WithVersion(""))
	if err != nil {
		return nil, fmt.Errorf("there is no file %q, and the cluster has no such kind: %w", kind, err)
	}
	names := sets.New[string]()
	for _, resource := range resources {
		names.Insert(resource.GroupResource().String())
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("%q may be %s; name one", kind, strings.Join(sets.List(names), " or "))
	}
	found := untyped.Object(discovery.CRDKind)
	if err := cluster.Get(ctx, client.ObjectKey{Name: resources[0].GroupResource().String()}, found); err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return CRDs{crd}, runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, crd)
}
