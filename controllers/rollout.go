package controllers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/child"
)

// unblockRollout deletes the pods of an applied StatefulSet that are neither ready nor up to date.
// Its own controller waits for them to be ready first, so a corrected template would never reach them.
func (c *Cluster) unblockRollout(ctx context.Context, applied client.Object) error {
	set, ok := applied.(*appsv1.StatefulSet)
	if !ok || !c.owner.Owns(set) || set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return nil
	}
	unready, err := c.unreadyPods(ctx, set)
	if err != nil || len(unready) == 0 {
		return err
	}
	if set.Status.ObservedGeneration < set.Generation {
		// Which pods are out of date is not known yet. A new StatefulSet has none.
		c.replacingPods = c.replacingPods || set.Status.ObservedGeneration > 0
		return nil
	}
	if len(blockingPods(set, unready)) == 0 {
		return nil
	}
	c.replacingPods = true
	// Whatever has just changed or gone brings the next pass.
	err = c.replacePods(ctx, client.ObjectKeyFromObject(set), unready)
	if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("replacing the stuck pods of StatefulSet %q: %w", set.Name, err)
	}
	return nil
}

// replacePods reads the StatefulSet live, since a pod that is newer than the cached one would look out of date.
func (c *Cluster) replacePods(ctx context.Context, key client.ObjectKey, unready []corev1.Pod) error {
	set := &appsv1.StatefulSet{}
	if err := c.Live.Get(ctx, key, set); err != nil || !c.owner.Owns(set) {
		return err
	}
	for _, pod := range blockingPods(set, unready) {
		if set.Spec.UpdateStrategy.RollingUpdate == nil {
			// Without a partition, even of 0, Kubernetes would make the pod again from its old revision.
			patch := MergeFromVersion(set.DeepCopy())
			set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(0))}
			return c.Patch(ctx, set, patch, client.FieldOwner(child.FieldManager))
		}
		// The version spares a pod that has just become ready.
		unchanged := client.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion}
		if err := c.Delete(ctx, &pod, unchanged); err != nil {
			return err
		}
		log.FromContext(ctx).Info("Deleted a pod that was neither ready nor up to date", "pod", pod.Name)
	}
	return nil
}

// blockingPods returns those of the unready pods that set's rolling update is due to replace.
func blockingPods(set *appsv1.StatefulSet, unready []corev1.Pod) []corev1.Pod {
	if set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType ||
		set.Status.ObservedGeneration < set.Generation || set.DeletionTimestamp != nil {
		return nil
	}
	revision := func(pod corev1.Pod) string { return pod.Labels[appsv1.StatefulSetRevisionLabel] }
	updated := func(pod corev1.Pod) bool { return revision(pod) == set.Status.UpdateRevision }
	updateInDoubt := slices.ContainsFunc(unready, updated)

	var blocking []corev1.Pod
	for _, pod := range unready {
		// A failed probe must not cost a pod of the last good revision, while the new one may be worse.
		mayRecover := updateInDoubt && revision(pod) == set.Status.CurrentRevision && whyStuck(&pod) == stuckPod{}
		if metav1.IsControlledBy(&pod, set) && !updated(pod) && !mayRecover && isInRollout(set, pod.Name) {
			blocking = append(blocking, pod)
		}
	}
	return blocking
}

// isInRollout reports whether the named pod is neither held back by a partition nor being scaled away.
func isInRollout(set *appsv1.StatefulSet, pod string) bool {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(pod, set.Name+"-"))
	index := ordinal - int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	partition := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition
	return err == nil && index >= int(ptr.Deref(partition, 0)) && index < int(ptr.Deref(set.Spec.Replicas, 1))
}
