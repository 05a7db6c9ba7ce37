package greptimedbstandalone

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/controllers"
)

// claimName is the name by which a claim template binds the one pod's claim.
func claimName(db *standalone, template string) string { return template + "-" + childName(db) + "-0" }

func claimNames(db *standalone, set *appsv1.StatefulSet) []string {
	var names []string
	for _, template := range set.Spec.VolumeClaimTemplates {
		names = append(names, claimName(db, template.Name))
	}
	return names
}

// deleteClaims deletes the claims that db has used for the disks whose policy is Delete.
func deleteClaims(ctx context.Context, cluster *controllers.Cluster, db *standalone) error {
	db = effective(db)
	// The StatefulSet stays empty if it is gone, as after a deletion in the foreground.
	var set appsv1.StatefulSet
	for _, live := range []client.Object{&set, &corev1.Service{}} {
		err := cluster.Live.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: childName(db)}, live)
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading the children: %w", err)
		}
		// Children that outlive the resource, as after --cascade=orphan, keep their claims.
		if err == nil && !metav1.IsControlledBy(live, db) {
			return nil
		}
	}

	var claims corev1.PersistentVolumeClaimList
	err := cluster.Live.List(ctx, &claims, client.InNamespace(db.Namespace), client.MatchingLabels(selector(db)))
	if err != nil {
		return fmt.Errorf("listing claims: %w", err)
	}
	for _, claim := range claims.Items {
		if !hasUsed(db, &set, &claim) || !policyIsDelete(db, &claim) {
			continue
		}
		if err := cluster.Delete(ctx, &claim, client.Preconditions{UID: &claim.UID}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting claim %q: %w", claim.Name, err)
		}
	}
	return nil
}

// hasUsed reports whether claim was given to a pod of db. A copy has another name,
// and what an earlier database has left is not db's until a pod of db has had it.
func hasUsed(db *standalone, set *appsv1.StatefulSet, claim *corev1.PersistentVolumeClaim) bool {
	if slices.Contains(db.Status.VolumeClaims, claim.Name) {
		return true
	}
	// The status lacks the claims of a database that has been paused since before upfront recorded them.
	inherited := claim.CreationTimestamp.Before(&db.CreationTimestamp)
	return slices.Contains(claimNames(db, set), claim.Name) && (set.Status.Replicas > 0 || !inherited)
}

func policyIsDelete(db *standalone, claim *corev1.PersistentVolumeClaim) bool {
	return slices.ContainsFunc(disks(db), func(d disk) bool {
		return claim.Name == claimName(db, d.Name) && d.StorageRetainPolicy == v1alpha1.RetainPolicyDelete
	})
}
