package greptimedbstandalone

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

// pause honours `replicas: 0` while a Secret keeps the children from being rendered.
// It changes nothing else, and the next apply takes the field back.
func pause(ctx context.Context, cluster *controllers.Cluster, db *standalone) error {
	if ptr.Deref(db.Spec.Replicas, 1) != 0 {
		return nil
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var set appsv1.StatefulSet
		err := cluster.Live.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: childName(db)}, &set)
		if err != nil || !metav1.IsControlledBy(&set, db) || ptr.Deref(set.Spec.Replicas, 1) == 0 {
			return client.IgnoreNotFound(err)
		}
		patch := client.MergeFromWithOptions(set.DeepCopy(), client.MergeFromWithOptimisticLock{})
		set.Spec.Replicas = db.Spec.Replicas
		return cluster.Patch(ctx, &set, patch, client.FieldOwner(child.FieldManager))
	})
	if err != nil {
		return controllers.Problemf(controllers.Failed, controllers.ReasonApplyFailed, "pausing StatefulSet %q: %w", childName(db), err)
	}
	return nil
}
