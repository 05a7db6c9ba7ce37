package greptimedbstandalone

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/api/greptime/v1alpha1"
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
