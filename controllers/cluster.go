package controllers

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/keyring"
)

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret").GroupKind()

// Cluster is what one pass over one resource can reach.
type Cluster struct {
	// Client reads from the cache, and only types that are watched.
	client.Client

	// Live reads from the API server.
	Live client.Reader

	key     keyring.Key
	owner   child.Owner
	watches *watches
	// latest holds the children that this pass has seen more recently than the cache; nil if deleted.
	latest   map[objectID]client.Object
	unwanted []client.Object
	changed  bool
	// replacingPods is true while a stuck pod may be keeping the applied spec from taking effect.
	replacingPods bool
	// mayBeCollected says that earlier passes may have made children, which the garbage collector may be deleting.
	mayBeCollected bool
}

// Read gets an object of a type in Kind.Reads, live, and wakes the resource when
// that object comes, changes or goes. An unserved kind has no objects.
func (c *Cluster) Read(ctx context.Context, key client.ObjectKey, object client.Object) (found bool, err error) {
	watched, err := c.watches.typeOf(object)
	if err != nil {
		return false, err
	}
	c.track(watched.kind.GroupKind(), key)
	if served, err := c.watches.ensure(ctx, watched); !served {
		return false, err
	}
	err = c.Live.Get(ctx, key, object)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading %s %q: %w", watched.kind.Kind, key.Name, err)
	}
	return err == nil, nil
}

// Serves reports whether the type of object, which is in Kind.Owns or Kind.Reads, is served now.
func (c *Cluster) Serves(ctx context.Context, object client.Object) (bool, error) {
	watched, err := c.watches.typeOf(object)
	if err != nil {
		return false, err
	}
	return c.watches.ensure(ctx, watched)
}

// Secret returns a Secret's values, which are never cached. An absent Secret is
// waited for; one that lacks a required key stalls the resource.
func (c *Cluster) Secret(ctx context.Context, key client.ObjectKey, required ...string) (map[string][]byte, error) {
	var secret corev1.Secret
	found, err := c.Read(ctx, key, &secret)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, Waiting.Errorf(ReasonWaitingForSecret, "waiting for Secret %q", key.Name)
	}
	for _, name := range required {
		if len(secret.Data[name]) == 0 {
			return nil, Stalled.Errorf(ReasonSecretIncomplete, "Secret %q has no value for the key %q", key.Name, name)
		}
	}
	return secret.Data, nil
}

// Digest hashes Secret values for a pod annotation, whose readers must not be
// able to test guesses or compare it with another resource's.
func (c *Cluster) Digest(values ...[]byte) string {
	return c.key.Digest("rollout "+string(c.owner.Object.GetUID()), values...)
}

func (c *Cluster) track(kind schema.GroupKind, key client.ObjectKey) {
	c.watches.tracker.Track(client.ObjectKeyFromObject(c.owner.Object), objectID{kind, key})
}

// ListObjects lists into an empty list of any type, and returns its items.
func ListObjects(
	ctx context.Context, reader client.Reader, list client.ObjectList, options ...client.ListOption,
) ([]client.Object, error) {
	if err := reader.List(ctx, list, options...); err != nil {
		return nil, err
	}
	objects := make([]client.Object, 0, meta.LenList(list))
	err := meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(client.Object))
		return nil
	})
	return objects, err
}

// MergeFromVersion is a merge patch that fails unless the stored object is still at the version of before.
func MergeFromVersion(before client.Object) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}
