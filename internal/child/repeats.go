package child

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// DropRepeats keeps the last of the variables and pull secrets that share a
// name. Kubernetes lets that one win, but server-side apply rejects the list.
func DropRepeats(pod *corev1.PodSpec) {
	pod.ImagePullSecrets = lastOfEach(pod.ImagePullSecrets, func(ref corev1.LocalObjectReference) string { return ref.Name })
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
			kept, seen[name(item)] = append(kept, item), true
		}
	}
	slices.Reverse(kept)
	return kept
}
