package greptimedbstandalone

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/quantity"
)

const (
	configDir = "/etc/greptimedb"
	tlsDir    = configDir + "/tls"

	storageTypeLabel = "app.greptime.io/fileStorageType"
	walStorage       = "wal"
	cacheStorage     = "cache"
)

// disk is one of the spec's file storages.
type disk struct {
	*v1alpha1.FileStorage

	field string
	// storageType is empty for the data disk.
	storageType string
}

// disks returns the data, WAL and cache disks that db has, in that order.
func disks(db *standalone) []disk {
	all := []disk{{db.Spec.DatanodeStorage.FS, "spec.datanodeStorage.fs", ""}}
	if raft := db.Spec.WAL.RaftEngine; raft != nil && raft.FS != nil {
		all = append(all, disk{raft.FS, "spec.wal.raftEngine.fs", walStorage})
	}
	if cache := db.Spec.ObjectStorage.Cache; cache != nil && cache.FS != nil {
		all = append(all, disk{cache.FS, "spec.objectStorage.cache.fs", cacheStorage})
	}
	return all
}

// storage is what the pod gets after the author's own volumes and mounts.
type storage struct {
	child.Storage

	claims []corev1.PersistentVolumeClaim
}

func renderStorage(db *standalone, config config) (storage, error) {
	var s storage
	for _, d := range disks(db) {
		size, err := quantity.Parse(d.StorageSize)
		if err != nil {
			return s, fmt.Errorf("%s.storageSize: %w", d.field, err)
		}
		mount := corev1.VolumeMount{Name: d.Name, MountPath: d.MountPath}
		if d.UseEmptyDir && d.storageType == "" {
			s.Mount(mount, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: &size}})
		} else {
			s.Mounts = append(s.Mounts, mount)
			s.claims = append(s.claims, claimTemplate(db, d, size))
		}
	}

	if logging := db.Spec.Logging; !logging.OnlyLogToStdout && !logging.PersistentWithData {
		s.Mount(corev1.VolumeMount{Name: "logs", MountPath: logging.LogsDir},
			corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	configSource := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: childName(db)}}
	if config.private == nil {
		configSource = corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: childName(db)},
		}}
	}
	s.Mount(corev1.VolumeMount{Name: "config", MountPath: configDir}, configSource)
	if tls := db.Spec.TLS; tls != nil {
		s.Mount(corev1.VolumeMount{Name: "tls", MountPath: tlsDir, ReadOnly: true},
			corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: tls.SecretName}})
	}
	return s, nil
}

func claimTemplate(db *standalone, d disk, size resource.Quantity) corev1.PersistentVolumeClaim {
	labels := child.Merge(d.Labels, selector(db))
	if d.storageType != "" {
		labels[storageTypeLabel] = d.storageType
	}
	requests := corev1.ResourceList{corev1.ResourceStorage: size}
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: d.Name, Labels: labels, Annotations: d.Annotations},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			StorageClassName: d.StorageClassName,
			Resources:        corev1.VolumeResourceRequirements{Requests: requests},
		},
	}
}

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
