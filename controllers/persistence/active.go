package persistence

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
)

// activeLister returns the resources of all namespaces that may label nodes: those that are admitted, and not being deleted.
type activeLister func(ctx context.Context) ([]*persistence, error)

func newActiveLister(cache client.Reader, key keyring.Key) activeLister {
	return func(ctx context.Context) ([]*persistence, error) {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(persistenceKind)
		if err := cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing %s: %w", persistenceKind.Kind, err)
		}
		var active []*persistence
		for i := range list.Items {
			raw := &list.Items[i]
			if p, err := decode(raw); err == nil && p.DeletionTimestamp == nil && stamp.Valid(key, raw) {
				active = append(active, p)
			}
		}
		return active, nil
	}
}

// specOrStampChanged passes the events that can change what an activeLister returns. A deletion mark raises the generation.
var specOrStampChanged = predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})

func decode(raw *unstructured.Unstructured) (*persistence, error) {
	p := &persistence{}
	return p, runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, p)
}

// emptyRaw is the type that the shared loop caches, since a stamp covers the spec as it is stored.
func emptyRaw() *unstructured.Unstructured {
	raw := &unstructured.Unstructured{}
	raw.SetGroupVersionKind(persistenceKind)
	return raw
}
