package inuse

import (
	"context"
	"sync/atomic"

	authnv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/stored"
)

// noFacts knows nothing. It leaves access checks to facts.WithoutRequester.
type noFacts struct{ facts.Source }

func (noFacts) Secret(context.Context, contract.SecretNeed) (unknown *contract.Secret, _ error) {
	return unknown, nil
}

func (noFacts) Objects(context.Context, contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	return unknown, nil
}

func (noFacts) Kind(context.Context, contract.KindNeed) (unknown *contract.Kind, _ error) {
	return unknown, nil
}

// assumedAccess passes every access check, since an object uses a Secret whatever its author may read.
type assumedAccess struct {
	facts.Source

	asked atomic.Bool
}

func (s *assumedAccess) Access(context.Context, authnv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	s.asked.Store(true)
	return &contract.Access{Allowed: true}, nil
}

// forWriters stands in the cache for the kind being judged, so the writers' watches serve consumers of every kind.
var forWriters = schema.GroupKind{Kind: "in-use"}

// overlay is a source of facts in which the changed Secret or ConfigMap is object, or is absent if that is nil.
type overlay struct {
	facts.Source

	// watched answers the search for writers, which every refused deletion makes.
	watched  facts.Source
	replaced stored.Dependency
	object   *unstructured.Unstructured
}

func (o overlay) replaces(kind schema.GroupVersionKind, namespace, name string) bool {
	return o.replaced.Kind == kind.GroupKind() && o.replaced.ObjectName == cache.NewObjectName(namespace, name)
}

func (o overlay) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	if !o.replaces(contract.SecretKind, need.Namespace, need.Name) {
		return o.Source.Secret(ctx, need)
	}
	if o.object == nil {
		return &contract.Secret{}, nil
	}
	secretType, _ := o.object.Object["type"].(string)
	data := facts.Presence(o.object.Object["data"])
	return facts.Describe(&corev1.Secret{Type: corev1.SecretType(secretType), Data: data}), nil
}

func (o overlay) Objects(ctx context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	switch {
	case need.ForWriters && !o.replaces(need.GroupVersionKind(), need.Namespace, need.Name):
		return o.watched.Objects(ctx, need)
	case need.Fields != nil:
		// Such a list is for warnings that have nothing to do with keys.
		return unknown, nil
	case !o.replaces(need.GroupVersionKind(), need.Namespace, need.Name):
		return o.Source.Objects(ctx, need)
	case o.object == nil:
		return &contract.Objects{Items: []map[string]any{}}, nil
	}
	return &contract.Objects{Items: []map[string]any{o.object.Object}}, nil
}

func (o overlay) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	return o.watched.Kind(ctx, need)
}
