package persistence

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/internal/untyped"
)

// lister returns the cached resources, which must not be changed. Every pass and every
// node's event asks for all of them, so each version is decoded and verified only once.
type lister struct {
	cache client.Reader
	key   keyring.Key

	mu    sync.Mutex
	known map[version]listed
}

type version struct {
	uid             types.UID
	resourceVersion string
}

type listed struct {
	// resource is nil if it does not decode, and so is stalled.
	resource *persistence
	isActive bool
}

// active returns the resources that may label nodes: those that are admitted, and not being deleted.
func (l *lister) active(ctx context.Context) ([]*persistence, error) {
	return l.list(ctx, func(one listed) bool { return one.isActive })
}

func (l *lister) list(ctx context.Context, keep func(listed) bool) (resources []*persistence, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stored, err := untyped.List(ctx, l.cache, persistenceKind)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", persistenceKind.Kind, err)
	}
	current := make(map[version]listed, len(stored))
	for i := range stored {
		object := &stored[i]
		id := version{object.GetUID(), object.GetResourceVersion()}
		one, isKnown := l.known[id]
		if !isKnown {
			if p, err := controllers.Decode[*persistence](object.Object); err == nil {
				one = listed{p, object.GetDeletionTimestamp() == nil && stamp.Valid(l.key, object)}
			}
		}
		current[id] = one
		if one.resource != nil && keep(one) {
			resources = append(resources, one.resource)
		}
	}
	l.known = current
	return resources, nil
}

// specOrStampChanged passes what can change which resources are active. A deletion mark raises the generation.
var specOrStampChanged = predicate.Or[client.Object](
	predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
