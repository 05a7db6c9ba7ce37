package rehearsal

import (
	"context"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/finding"
)

// runAsMirror judges Pod Security and resources where there is no account for pod to run as. Only the
// API server knows its default levels and its exemptions, so it is asked all the same, about
// the one kind of pod that needs no account: a mirror pod, as a kubelet reports a static one.
func (t podTrial) runAsMirror(ctx context.Context, pod *corev1.Pod) (finding.List, error) {
	findings, err := t.subject.explain(client.IgnoreAlreadyExists(t.client.Create(ctx, mirrorOf(pod))))
	// Any other rejection may be of what only the mirror has or lacks.
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Rule != finding.RulePodSecurity && !ofResources.MatchString(f.Cause)
	}), err
}

// ofResources matches the words of a LimitRange, and of a quota that needs limits. A mirror has the pod's resources.
var ofResources = regexp.MustCompile(`(usage|ratio) per (Container|Pod) is|failed quota: .* must specify`)

// mirrorOf returns pod without what a mirror pod may not have. Pod Security has no new fault to find in it.
func mirrorOf(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, "rehearsal")
	spec := &pod.Spec
	spec.NodeName, spec.SchedulingGates, spec.ImagePullSecrets, spec.ResourceClaims = sampleNode, nil, nil, nil
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].Env, containers[i].EnvFrom, containers[i].Resources.Claims = nil, nil, nil
		}
	}
	for i := range spec.Volumes {
		if source := &spec.Volumes[i].VolumeSource; mayReadCredentials(source) {
			*source = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
	}
	return pod
}

func mayReadCredentials(v *corev1.VolumeSource) bool {
	return v.Secret != nil || v.Projected != nil || v.CSI != nil || v.AzureFile != nil ||
		(v.CephFS != nil && v.CephFS.SecretRef != nil) || (v.Cinder != nil && v.Cinder.SecretRef != nil) ||
		(v.FlexVolume != nil && v.FlexVolume.SecretRef != nil) || (v.ISCSI != nil && v.ISCSI.SecretRef != nil) ||
		(v.RBD != nil && v.RBD.SecretRef != nil) || (v.ScaleIO != nil && v.ScaleIO.SecretRef != nil) ||
		(v.StorageOS != nil && v.StorageOS.SecretRef != nil)
}
