package lmcacheengine

import (
	"fmt"
	"path"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
)

const (
	shmVolume = "lmcache-dev-shm"
	shmDir    = "/dev/shm"
	keyVolume = "l2-master-key"
	keyDir    = "/etc/lmcache/keys"

	// loginHashAnnotation replaces the pods when the login changes, since variables are read only at start.
	loginHashAnnotation = "upfront.dev/resp-auth-hash"
)

func daemonSet(e *engine, in inputs) (child.Child, error) {
	args, err := args(e, in)
	if err != nil {
		return child.Child{}, err
	}
	spec := e.Spec
	storage := storage(e)
	labels := child.Merge(standardLabels(e), spec.PodLabels, selector(e.Name))
	pod := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: spec.PodAnnotations},
		Spec: corev1.PodSpec{
			Containers:         []corev1.Container{container(e, args, storage.Mounts)},
			InitContainers:     spec.InitContainers,
			Volumes:            storage.Volumes,
			NodeSelector:       nodeSelector(e),
			RuntimeClassName:   runtimeClass(e),
			HostIPC:            spec.HostIPC && !isolated(e),
			HostNetwork:        spec.HostNetwork,
			ImagePullSecrets:   spec.ImagePullSecrets,
			Affinity:           spec.Affinity,
			Tolerations:        spec.Tolerations,
			ServiceAccountName: spec.ServiceAccountName,
			PriorityClassName:  spec.PriorityClassName,
		},
	}
	child.DropRepeats(&pod.Spec)
	if spec.HostNetwork {
		pod.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
	if in.login != nil {
		pod.Annotations = child.Merge(pod.Annotations, map[string]string{loginHashAnnotation: in.loginDigest})
	}
	set := &appsv1.DaemonSet{
		ObjectMeta: childMeta(e, e.Name),
		Spec:       appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: selector(e.Name)}, Template: pod},
	}
	return child.Child{
		Object: set, Origins: podOrigins(e, pod.Spec.Containers[0].Env),
		Adapt: func(live client.Object) client.Object {
			return withSelector(set, live.(*appsv1.DaemonSet).Spec.Selector)
		},
	}, nil
}

// withSelector fits set to a selector that exists already, and so cannot change.
func withSelector(set *appsv1.DaemonSet, live *metav1.LabelSelector) *appsv1.DaemonSet {
	set = set.DeepCopy()
	set.Spec.Selector = live
	set.Spec.Template.Labels = child.Merge(set.Spec.Template.Labels, live.MatchLabels)
	return set
}

// storage puts the managed volumes and mounts after the author's, so that those keep their positions.
func storage(e *engine) child.Storage {
	s := child.Storage{Volumes: slices.Clone(e.Spec.Volumes), Mounts: slices.Clone(e.Spec.VolumeMounts)}
	ownShm := slices.ContainsFunc(s.Volumes, func(v corev1.Volume) bool { return v.Name == shmVolume }) ||
		slices.ContainsFunc(s.Mounts, func(m corev1.VolumeMount) bool { return path.Clean(m.MountPath) == shmDir })
	if !isolated(e) && !e.Spec.HostIPC && !ownShm {
		hostShm := &corev1.HostPathVolumeSource{Path: shmDir, Type: new(corev1.HostPathDirectory)}
		s.Mount(corev1.VolumeMount{Name: shmVolume, MountPath: shmDir}, corev1.VolumeSource{HostPath: hostShm})
	}
	if aes := encryption(e); aes != nil {
		key := &corev1.SecretVolumeSource{
			SecretName: aes.MasterKeySecretRef.Name, DefaultMode: new(keyMode(e)),
			Items: []corev1.KeyToPath{{Key: masterKey, Path: masterKey}},
		}
		mount := corev1.VolumeMount{Name: keyVolume, MountPath: keyDir, ReadOnly: true}
		s.Mount(mount, corev1.VolumeSource{Secret: key})
	}
	return s
}

// keyMode lets a server that is not root read the key, which is root's. No other user is in that
// container, whereas an fsGroup would also change the owner of the author's volumes.
func keyMode(e *engine) int32 {
	if predates(e, nonRootSince) {
		return 0o400
	}
	return 0o444
}

func podOrigins(e *engine, env []corev1.EnvVar) map[string]string {
	const pod, main = "spec.template.spec", "spec.template.spec.containers[0]"
	origins := map[string]string{
		"spec.template.labels":               "spec.podLabels",
		"spec.template.annotations":          "spec.podAnnotations",
		"spec.template.metadata.labels":      "spec.podLabels",
		"spec.template.metadata.annotations": "spec.podAnnotations",
		pod:                                  "spec",
		pod + ".runtimeClassName":            "spec.runtimeClassName",
		main:                                 "spec",
		main + ".resources":                  "spec.resourceOverrides",
		main + ".securityContext":            "spec.privileged",
	}
	written := map[string]int{}
	for i, v := range e.Spec.Env {
		written[v.Name] = i
	}
	for i, v := range env {
		if j, found := written[v.Name]; found {
			origins[fmt.Sprintf("%s.env[%d]", main, i)] = fmt.Sprintf("spec.env[%d]", j)
		}
	}
	return origins
}
