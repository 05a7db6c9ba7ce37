package persistence

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/internal/untyped"
)

// activeLister returns the resources that may label nodes: those that are admitted, and not being deleted.
type activeLister func(ctx context.Context) ([]*persistence, error)

func newActiveLister(cache client.Reader, key keyring.Key) activeLister {
	return func(ctx context.Context) ([]*persistence, error) {
		return listResources(ctx, cache, metav1.NamespaceAll, func(stored *unstructured.Unstructured) bool {
			return stored.GetDeletionTimestamp() == nil && stamp.Valid(key, stored)
		})
	}
}

// listResources passes over those that do not decode, which are stalled. A nil keep keeps all the others.
func listResources(
	ctx context.Context, cache client.Reader, namespace string, keep func(*unstructured.Unstructured) bool,
) ([]*persistence, error) {
	stored, err := untyped.List(ctx, cache, persistenceKind, client.InNamespace(namespace))
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", persistenceKind.Kind, err)
	}
	var resources []*persistence
	for i := range stored {
		p, err := controllers.Decode[*persistence](stored[i].Object)
		if err == nil && (keep == nil || keep(&stored[i])) {
			resources = append(resources, p)
		}
	}
	return resources, nil
}

// specOrStampChanged passes what can change an activeLister's answer. A deletion mark raises the generation.
var specOrStampChanged = predicate.Or[client.Object](
	predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
