package propose

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/facts"
)

// FromFiles returns the CRDs among inputs.
func FromFiles(inputs manifest.Inputs) (crds []*apiextensionsv1.CustomResourceDefinition, err error) {
	if i := slices.IndexFunc(inputs.Problems, func(p manifest.Problem) bool { return !p.Foreign }); i >= 0 {
		return nil, errors.New(inputs.Problems[i].String())
	}
	for _, object := range inputs.Objects {
		if object.GroupVersionKind() == facts.CRDKind {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd); err != nil {
				return nil, fmt.Errorf("%s: CRD %q: %w", object.File(), object.GetName(), err)
			}
			crds = append(crds, crd)
		}
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("the file holds no CustomResourceDefinition of %s", facts.CRDKind.GroupVersion())
	}
	return crds, nil
}

// FromCluster returns the CRD of a kind, which is written as for kubectl: Widget, widgets or widgets.example.com.
func FromCluster(ctx context.Context, cluster client.Client, kind string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	resources, err := cluster.RESTMapper().ResourcesFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
	if err != nil {
		return nil, fmt.Errorf("there is no file %q, and the cluster has no such kind: %w", kind, err)
	}
	var names []string
	for _, resource := range resources {
		names = append(names, resource.GroupResource().String())
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return nil, fmt.Errorf("%q may be %s; name one", kind, strings.Join(names, " or "))
	}
	found := &unstructured.Unstructured{}
	found.SetGroupVersionKind(facts.CRDKind)
	if err := cluster.Get(ctx, client.ObjectKey{Name: names[0]}, found); err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return []*apiextensionsv1.CustomResourceDefinition{crd}, runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, crd)
}
