package controllers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
)

// DeleteChildren deletes every child that is not Permanent, unless they were orphaned. It lists
// them live, because no pass follows a finalizer to catch what the cache had not seen yet.
func (c *Cluster) DeleteChildren(ctx context.Context) error {
	candidates := map[*watchedType][]client.Object{}
	for _, watched := range c.watches.owned {
		var err error
		candidates[watched], err = c.listCandidates(ctx, watched)
		if err != nil {
			return err
		}
	}
	if wereOrphaned(c.owner, slices.Concat(slices.Collect(maps.Values(candidates))...)) {
		return nil
	}
	var errs []error
	for _, watched := range slices.Backward(c.watches.owned) {
		for _, live := range candidates[watched] {
			if c.owner.Owns(live) {
				errs = append(errs, c.delete(ctx, watched, live))
			}
		}
	}
	// Children that an earlier operator made may lack the label. The cache knows them by their owner.
	return errors.Join(append(errs, c.prune(ctx, nil, nil)...)...)
}

// listCandidates returns the live objects of one type that may be children to delete.
func (c *Cluster) listCandidates(ctx context.Context, watched *watchedType) ([]client.Object, error) {
	if served, err := c.watches.ensure(ctx, watched); !served || watched.Permanent {
		return nil, err
	}
	var scope client.ListOption = client.InNamespace(c.owner.Object.GetNamespace())
	if c.owner.Label != "" {
		scope = client.MatchingLabels{c.owner.Label: c.owner.Object.GetName()}
	}
	return ListObjects(ctx, c.Live, untyped.MetadataList(watched.kind), scope)
}

// wereOrphaned reports whether the garbage collector has released owner's children. It leaves no trace
// on the owner or on cluster-scoped children, so those that had an owner reference speak for all.
func wereOrphaned(owner child.Owner, candidates []client.Object) bool {
	isOwned := func(live client.Object) bool { return live.GetNamespace() != "" && owner.IsOwnerOf(live) }
	isOrphaned := func(live client.Object) bool { return owner.Orphaned(live) }
	return slices.ContainsFunc(candidates, isOrphaned) && !slices.ContainsFunc(candidates, isOwned)
}

// prune deletes the children that are ours and not among wanted, last type first.
func (c *Cluster) prune(ctx context.Context, wanted []child.Child, retain func(client.Object) bool) []error {
	keep := map[objectID]bool{}
	for _, w := range wanted {
		watched, err := c.watches.typeOf(w.Object)
		if err != nil {
			return []error{err}
		}
		keep[watched.id(w.Object)] = true
	}
	var errs []error
	for _, watched := range slices.Backward(c.watches.owned) {
		owned, err := c.owned(ctx, watched)
		errs = append(errs, err)
		for _, live := range owned {
			if keep[watched.id(live)] || watched.Permanent {
				continue
			}
			if retain != nil && retain(live) {
				c.unwanted = append(c.unwanted, live)
			} else if err := c.delete(ctx, watched, live); err != nil {
				c.unwanted = append(c.unwanted, live)
				errs = append(errs, err)
			}
		}
	}
	return errs
}

func (c *Cluster) delete(ctx context.Context, watched *watchedType, live client.Object) error {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	id := watched.id(live)
	// The version fails the delete if the object has just been released or retained.
	err := c.Delete(ctx, untyped.Named(watched.kind, id.key), client.PropagationPolicy(metav1.DeletePropagationBackground),
		client.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())})
	if apierrors.IsConflict(err) {
		return Failed.Errorf(ReasonPruneFailed, "deleting %v: it has just changed", id)
	}
	if client.IgnoreNotFound(err) != nil {
		return Failed.Errorf(ReasonPruneFailed, "deleting %v: %w", id, err)
	}
	log.FromContext(ctx).Info("Deleted", "child", id.String())
	c.latest[id] = nil
	c.changed = true
	return nil
}

// owned returns the children of one type by name: the cache's, corrected by what this pass has seen.
func (c *Cluster) owned(ctx context.Context, watched *watchedType) ([]client.Object, error) {
	if served, err := c.watches.ensure(ctx, watched); !served {
		return nil, err
	}
	list, err := watched.emptyList(c.Scheme())
	if err != nil {
		return nil, err
	}
	options := []client.ListOption{client.MatchingFields{c.watches.ownerIndex(): c.owner.Object.GetName()}}
	if c.owner.Label == "" {
		options = append(options, client.InNamespace(c.owner.Object.GetNamespace()))
	}
	cached, err := ListObjects(ctx, c, list, options...)
	if err != nil {
		return nil, err
	}
	byID := map[objectID]client.Object{}
	for _, live := range cached {
		byID[watched.id(live)] = live
	}
	for id, live := range c.latest {
		if id.kind == watched.kind.GroupKind() {
			byID[id] = live
		}
	}
	maps.DeleteFunc(byID, func(_ objectID, live client.Object) bool { return live == nil || !c.owner.Owns(live) })
	byName := func(a, b client.Object) int { return cmp.Compare(a.GetName(), b.GetName()) }
	return slices.SortedFunc(maps.Values(byID), byName), nil
}

// describe fills in what outcome says of the children.
func (c *Cluster) describe(ctx context.Context, outcome *Outcome) error {
	outcome.Changed, outcome.Unwanted, outcome.Children = c.changed, c.unwanted, nil
	for _, watched := range c.watches.owned {
		owned, err := c.owned(ctx, watched)
		if err != nil {
			return err
		}
		outcome.Children = append(outcome.Children, owned...)
	}
	return nil
}
