package child

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// DropRepeats keeps the last of the variables and pull secrets that share a
// name. Kubernetes lets that one win, but server-side apply rejects the list.
func DropRepeats(pod *corev1.PodSpec) {
	nameOf := func(ref corev1.LocalObjectReference) string { return ref.Name }
	pod.ImagePullSecrets = lastOfEach(pod.ImagePullSecrets, nameOf)
	pod.Containers, pod.InitContainers = slices.Clone(pod.Containers), slices.Clone(pod.InitContainers)
	for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
		for i := range containers {
			containers[i].Env = lastOfEach(containers[i].Env, func(v corev1.EnvVar) string { return v.Name })
		}
	}
}

func lastOfEach[T any](items []T, name func(T) string) []T {
	var kept []T
	seen := map[string]bool{}
	for _, item := range slices.Backward(items) {
		if !seen[name(item)] {
			kept = append(kept, item)
			seen[name(item)] = true
		}
	}
	slices.Reverse(kept)
	return kept
}

// ContainerPort returns a TCP port.
func ContainerPort(name string, number int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, Protocol: corev1.ProtocolTCP, ContainerPort: number}
}

// ServicePort returns a TCP port.
func ServicePort(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(target)}
}

// Storage is a pod's volumes, and where its main container mounts them.
type Storage struct {
	Volumes []corev1.Volume
	Mounts  []corev1.VolumeMount
}

// Mount adds a volume that has the name of its mount.
func (s *Storage) Mount(mount corev1.VolumeMount, source corev1.VolumeSource) {
	s.Volumes = append(s.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
	s.Mounts = append(s.Mounts, mount)
}

// Ensure returns an optional field, which it sets if it is nil.
func Ensure[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
