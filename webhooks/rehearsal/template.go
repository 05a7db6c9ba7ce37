package rehearsal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/sample"
)

// These stand for what only the controllers can choose.
const (
	// sampleHash is as long as the hash of a template can be.
	sampleHash   = "0123456789"
	sampleMinute = "29999999"
	sampleNode   = "sample-node"
)

// podOf returns a pod as workload's controller would create it, and how many there would be.
// Other policies judge that pod too, so it has the real one's owner, labels and placement.
func podOf(workload client.Object) (*corev1.Pod, int32) {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		return deploymentPod(w), ptr.Deref(w.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		return daemonPod(w), 1
	case *appsv1.StatefulSet:
		return statefulPod(w), ptr.Deref(w.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		return podFrom(&w.Spec.Template, "ReplicaSet", w.ObjectMeta, nil), ptr.Deref(w.Spec.Replicas, 1)
	case *batchv1.Job:
		return jobPod(&w.Spec, w.ObjectMeta), 1
	case *batchv1.CronJob:
		job := metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name + "-" + sampleMinute}
		return jobPod(&w.Spec.JobTemplate.Spec, job), 1
	}
	return nil, 0
}

// podFrom returns a pod of template that owner, which is of an apps/v1 kind, controls.
func podFrom(template *corev1.PodTemplateSpec, kind string, owner metav1.ObjectMeta, extra labels.Set) *corev1.Pod {
	template = template.DeepCopy()
	owner.UID = cmp.Or(owner.UID, sample.UID)
	controller := metav1.NewControllerRef(&owner, appsv1.SchemeGroupVersion.WithKind(kind))
	return &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		GenerateName: owner.Name + "-", Namespace: owner.Namespace, OwnerReferences: []metav1.OwnerReference{*controller},
		Labels: child.Merge(template.Labels, extra), Annotations: template.Annotations, Finalizers: template.Finalizers,
	}}
}

func deploymentPod(deployment *appsv1.Deployment) *corev1.Pod {
	const maxPrefix = validation.DNS1123SubdomainMaxLength - len("-"+sampleHash)
	prefix := strings.TrimSuffix(deployment.Name[:min(len(deployment.Name), maxPrefix)], ".")
	replicaSet := metav1.ObjectMeta{Namespace: deployment.Namespace, Name: prefix + "-" + sampleHash}
	hash := labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: sampleHash}
	return podFrom(&deployment.Spec.Template, "ReplicaSet", replicaSet, hash)
}

func jobPod(spec *batchv1.JobSpec, job metav1.ObjectMeta) *corev1.Pod {
	pod := podFrom(&spec.Template, "Job", job, map[string]string{batchv1.JobNameLabel: job.Name, "job-name": job.Name})
	pod.OwnerReferences[0].APIVersion = batchv1.SchemeGroupVersion.String()
	pod.Finalizers = append(pod.Finalizers, batchv1.JobTrackingFinalizer)
	return pod
}

func daemonPod(set *appsv1.DaemonSet) *corev1.Pod {
	pod := podFrom(&set.Spec.Template, "DaemonSet", set.ObjectMeta, map[string]string{
		appsv1.DefaultDaemonSetUniqueLabelKey: sampleHash, "pod-template-generation": "1",
	})
	tolerate := func(effect corev1.TaintEffect, taints ...string) {
		for _, taint := range taints {
			toleration := corev1.Toleration{Key: taint, Operator: corev1.TolerationOpExists, Effect: effect}
			matches := func(t corev1.Toleration) bool { return t.MatchToleration(&toleration) }
			pod.Spec.Tolerations = upsert(pod.Spec.Tolerations, toleration, matches)
		}
	}
	tolerate(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	tolerate(corev1.TaintEffectNoSchedule,
		corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure,
		corev1.TaintNodeUnschedulable)
	if pod.Spec.HostNetwork {
		tolerate(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}

	// The controller has chosen a node by the required terms, and puts that node's name in their place.
	pod.Spec.Affinity = cmp.Or(pod.Spec.Affinity, &corev1.Affinity{})
	pod.Spec.Affinity.NodeAffinity = cmp.Or(pod.Spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{sampleNode}},
		}}},
	}
	return pod
}

func statefulPod(set *appsv1.StatefulSet) *corev1.Pod {
	ordinal := ordinalsOf(set).first
	name := statefulPodName(set.Name, ordinal)
	pod := podFrom(&set.Spec.Template, "StatefulSet", set.ObjectMeta, map[string]string{
		appsv1.StatefulSetRevisionLabel: set.Name + "-" + sampleHash,
		appsv1.StatefulSetPodNameLabel:  name,
		appsv1.PodIndexLabel:            strconv.Itoa(ordinal),
	})
	pod.Name, pod.Spec.Hostname, pod.Spec.Subdomain = name, name, set.Spec.ServiceName
	for _, template := range set.Spec.VolumeClaimTemplates {
		volume := corev1.Volume{Name: template.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName(template.Name, pod)},
		}}
		// A claim replaces a volume of its name. The others keep the author's positions.
		pod.Spec.Volumes = upsert(pod.Spec.Volumes, volume, func(v corev1.Volume) bool { return v.Name == template.Name })
	}
	return pod
}

// claimsOf returns the claims that set's controller would create for pod.
func claimsOf(set *appsv1.StatefulSet, pod *corev1.Pod) []*corev1.PersistentVolumeClaim {
	selector := ptr.Deref(set.Spec.Selector, metav1.LabelSelector{})
	claims := make([]*corev1.PersistentVolumeClaim, len(set.Spec.VolumeClaimTemplates))
	for i := range claims {
		claim := set.Spec.VolumeClaimTemplates[i].DeepCopy()
		claim.Namespace, claim.Name = set.Namespace, claimName(claim.Name, pod)
		claim.Labels = child.Merge(claim.Labels, selector.MatchLabels)
		claims[i] = claim
	}
	return claims
}

func claimName(template string, pod *corev1.Pod) string { return template + "-" + pod.Name }

func statefulPodName(set string, ordinal int) string { return set + "-" + strconv.Itoa(ordinal) }

// ordinals are the numbers of a StatefulSet's pods.
type ordinals struct{ first, count int }

// ordinalsOf returns none for anything but a StatefulSet.
func ordinalsOf(workload client.Object) ordinals {
	set, ok := workload.(*appsv1.StatefulSet)
	if !ok {
		return ordinals{}
	}
	first := ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
	return ordinals{first: int(first), count: int(ptr.Deref(set.Spec.Replicas, 1))}
}

func (o ordinals) has(ordinal int) bool { return ordinal >= o.first && ordinal < o.first+o.count }

// upsert puts item in place of the first of items that it replaces, or else at the end.
func upsert[T any](items []T, item T, replaces func(T) bool) []T {
	i := slices.IndexFunc(items, replaces)
	if i < 0 {
		return append(items, item)
	}
	items[i] = item
	return items
}
