package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// ErrScaleNotChecked wraps the cause for which a scale passes unjudged.
var ErrScaleNotChecked = errors.New("not checked")

// Scaled turns a request on the scale subresource of a kind into the update of the object that it amounts to.
func (a *Admission) Scaled(ctx context.Context, kind schema.GroupVersionKind, request Request) (Request, error) {
	source := a.Cache.View(kind.GroupKind())
	path, err := ReplicasPath(ctx, source, kind)
	if err != nil {
		return request, err
	}
	namespace := request.Object.GetNamespace()
	scaled, err := facts.Get(ctx, source, contract.ObjectNeed(kind, namespace, request.Object.GetName()))
	mayRefuse := func(g *Guard) bool {
		mentions := g.Rules.Reads().Field
		return g.Mode.Enforces() && !g.Match.Excludes(namespace) && mentions != nil && mentions(path[len(path)-1])
	}
	_, ungranted := errors.AsType[*facts.GrantError](err)
	switch {
	case ungranted && !slices.ContainsFunc(request.Guards, mayRefuse):
		// A policy that never needed the grant must not stop autoscalers for want of it.
		return request, fmt.Errorf("%w: the policies on %s: %w", ErrScaleNotChecked, kind.Kind, err)
	case err != nil:
		return request, err
	case scaled == nil:
		return request, fmt.Errorf("the %s has gone", kind.Kind)
	}
	withReplicasOf := func(scale *unstructured.Unstructured) *unstructured.Unstructured {
		// A Scale leaves zero out.
		replicas, _, _ := unstructured.NestedInt64(scale.Object, "spec", "replicas")
		object := scaled.DeepCopy()
		err = errors.Join(err, unstructured.SetNestedField(object.Object, replicas, path...))
		return object
	}
	request.Object, request.OldObject = withReplicasOf(request.Object), withReplicasOf(request.OldObject)
	return request, err
}

// ReplicasPath returns the field that a kind's scale subresource sets.
func ReplicasPath(ctx context.Context, source facts.Source, kind schema.GroupVersionKind) (fieldpath.Pattern, error) {
	usual := fieldpath.Pattern{"spec", "replicas"}
	if scheme.Scheme.Recognizes(kind) {
		return usual, nil
	}
	crd, err := facts.CRD(ctx, source, kind)
	if err != nil {
		return nil, err
	}
	for _, version := range cmp.Or(crd, &apiextensionsv1.CustomResourceDefinition{}).Spec.Versions {
		if version.Name == kind.Version && version.Subresources != nil && version.Subresources.Scale != nil {
			return strings.Split(strings.TrimPrefix(version.Subresources.Scale.SpecReplicasPath, "."), "."), nil
		}
	}
	// An aggregated API has no CRD, and follows the custom.
	return usual, nil
}
