package controllers

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
)

var conflictRetry = wait.Backoff{Steps: 10, Duration: 10 * time.Millisecond, Jitter: 1}

// apply makes the live child match desired. The cache may say that nothing is
// to do; only a live read leads to a write.
func (c *Cluster) apply(ctx context.Context, desired child.Child) error {
	watched, err := c.watches.typeOf(desired.Object)
	if err != nil {
		return err
	}
	id := watched.id(desired.Object)
	c.track(id.kind, id.key)
	served, err := c.watches.ensure(ctx, watched)
	if err != nil {
		return err
	}
	if !served {
		return Waiting.Errorf(ReasonWaitingForCRD, "waiting for the CRD %s", watched.CRD)
	}

	if cached := watched.empty(); desired.Adapt != nil && c.Get(ctx, id.key, cached) == nil {
		desired.Object = desired.Adapt(cached)
	}
	err = c.applyAs(ctx, watched, id, desired)
	if err == nil {
		err = c.unblockRollout(ctx, c.latest[id])
	}
	if _, classified := errors.AsType[*Problem](err); err != nil && !classified {
		return Failed.Errorf(ReasonApplyFailed, "applying %v: %w", id, err)
	}
	return err
}

func (c *Cluster) applyAs(ctx context.Context, watched *watchedType, id objectID, desired child.Child) error {
	manifest, err := c.owner.Manifest(c.Scheme(), desired)
	if err != nil {
		return err
	}
	if err := child.Seal(c.key, manifest); err != nil {
		return err
	}
	settled := func(live client.Object) bool {
		if desired.Shared && c.owner.Ownership(desired, live) == child.Foreign {
			return true
		}
		return live.GetDeletionTimestamp() == nil && c.owner.Owns(live) && child.Current(manifest, live)
	}
	if cached := watched.empty(); c.Get(ctx, id.key, cached) == nil && settled(cached) {
		c.latest[id] = cached
		return nil
	}

	// A workload's own controller writes it too, so a conflict is no failure.
	return retry.RetryOnConflict(conflictRetry, func() error {
		live := watched.empty()
		err := c.Live.Get(ctx, id.key, live)
		switch {
		case apierrors.IsNotFound(err):
			if err := c.checkMayCreate(ctx); err != nil {
				return err
			}
			return c.write(ctx, watched, manifest)
		case err != nil:
			return err
		case settled(live):
			c.latest[id] = live
			return nil
		}
		ownership := c.owner.Ownership(desired, live)
		switch {
		case ownership == child.Leftover || live.GetDeletionTimestamp() != nil:
			return Waiting.Errorf(ReasonWaitingForChild, "waiting for the earlier %v to go", id)
		case ownership == child.Foreign:
			return errors.New("it exists and belongs to something else")
		case !c.owner.Owns(live):
			if err := c.checkOwnerLives(ctx); err != nil {
				return err
			}
		}
		digest := manifest.GetAnnotations()[child.DigestAnnotation]
		if live.GetAnnotations()[child.DigestAnnotation] != digest {
			return c.overwrite(ctx, watched, id, manifest, live)
		}
		// Somebody has changed what we applied, and may do so again at once.
		version := live.GetResourceVersion()
		return c.watches.repairs.Write(string(live.GetUID())+digest, func() (changed bool, err error) {
			err = c.overwrite(ctx, watched, id, manifest, live)
			return err == nil && c.latest[id].GetResourceVersion() != version, err
		})
	})
}

// checkMayCreate asks once in a pass whether a missing child has gone with its resource. The cache may not know yet.
func (c *Cluster) checkMayCreate(ctx context.Context) error {
	if !c.mayBeCollected {
		return nil
	}
	err := c.checkOwnerLives(ctx)
	c.mayBeCollected = err != nil
	return err
}

// checkOwnerLives reads the resource live. The cache may show that a child was orphaned before
// it shows the deletion that did so, and adopting the child again would have it collected.
func (c *Cluster) checkOwnerLives(ctx context.Context) error {
	latest := untyped.Metadata(c.owner.Kind)
	err := c.Live.Get(ctx, client.ObjectKeyFromObject(c.owner.Object), latest)
	replaced := latest.UID != c.owner.Object.GetUID()
	if apierrors.IsNotFound(err) || (err == nil && (replaced || latest.DeletionTimestamp != nil)) {
		return errSuperseded
	}
	return err
}

// overwrite updates a child of ours. One that another operator or a restore made is adopted in place.
func (c *Cluster) overwrite(
	ctx context.Context, watched *watchedType, id objectID, manifest *unstructured.Unstructured, live client.Object,
) error {
	// These keep the write from an object that has just taken the name, and from a child that was just orphaned.
	manifest = manifest.DeepCopy()
	manifest.SetUID(live.GetUID())
	writeOver := func(live client.Object) error {
		manifest.SetResourceVersion(live.GetResourceVersion())
		return c.write(ctx, watched, manifest)
	}
	reclaimAndWrite := func(live client.Object) error {
		patch, err := child.Reclaim(live)
		if err == nil {
			err = c.Patch(ctx, live, patch)
		}
		if err != nil {
			return err
		}
		return writeOver(live)
	}

	// Each step gives up more of what others have added, and is taken only if that clashes with ours.
	var err error
	hasOtherWriters := len(child.OtherWriters(live)) > 0
	adopting := hasOtherWriters && (!child.AppliedByUs(live) || child.IsCopy(live) || child.HasUntrackedFields(live))
	if !adopting {
		err = writeOver(live)
		if err == nil && child.HasUntrackedFields(c.latest[id]) {
			live = c.latest[id]
			adopting = true
		}
	}
	if adopting || (hasOtherWriters && apierrors.IsInvalid(err)) {
		err = reclaimAndWrite(live)
	}
	if !apierrors.IsInvalid(err) {
		return err
	}
	replacement := child.Replacement(manifest, live)
	if err := c.Update(ctx, replacement); err != nil {
		return err
	}
	return reclaimAndWrite(replacement)
}

func (c *Cluster) write(ctx context.Context, watched *watchedType, manifest *unstructured.Unstructured) error {
	id := watched.id(manifest)
	applied := manifest.DeepCopy()
	err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied),
		client.FieldOwner(child.FieldManager), client.ForceOwnership)
	if err != nil {
		return err
	}
	log.FromContext(ctx).Info("Applied", "child", id.String())
	live := watched.empty()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(applied.Object, live); err != nil {
		return fmt.Errorf("decoding the reply: %w", err)
	}
	c.latest[id] = live
	c.changed = true
	return nil
}
