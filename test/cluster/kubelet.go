package cluster

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// UnreadyAnnotation keeps a pod from being ready while it is "true" on the pod or on its node.
const UnreadyAnnotation = "simulation.upfront.dev/unready"

const nodeNameIndex = "spec.nodeName"

// NewNode returns a node for the simulation to bring up.
func NewNode(name string, labels map[string]string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}}
	maps.Copy(node.Labels, labels)
	return node
}

// kubelet reports every node and every scheduled pod as running. It runs nothing.
type kubelet struct{ client.Client }

func (k kubelet) register(ctx context.Context, node *corev1.Node) error {
	notReady := func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady }
	if len(node.Status.Allocatable) == 0 {
		node.Status.Capacity = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("10k"), corev1.ResourceMemory: resource.MustParse("1Pi"),
			corev1.ResourceEphemeralStorage: resource.MustParse("1Pi"), corev1.ResourcePods: resource.MustParse("10k"),
		}
		node.Status.Allocatable = node.Status.Capacity
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		return k.Status().Update(ctx, node)
	}
	if !slices.ContainsFunc(node.Spec.Taints, notReady) {
		return nil
	}
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, notReady)
	return k.Update(ctx, node)
}

func (k kubelet) podsOn(ctx context.Context, node client.Object) []reconcile.Request {
	var pods corev1.PodList
	_ = k.List(ctx, &pods, client.MatchingFields{nodeNameIndex: node.GetName()})
	requests := make([]reconcile.Request, len(pods.Items))
	for i := range pods.Items {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&pods.Items[i])
	}
	return requests
}

func (k kubelet) run(ctx context.Context, pod *corev1.Pod) error {
	if pod.Spec.NodeName == "" {
		return nil
	}
	if pod.DeletionTimestamp != nil {
		return k.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
	}
	var node corev1.Node
	if err := k.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &node); err != nil {
		return err
	}
	ready := corev1.ConditionTrue
	if pod.Annotations[UnreadyAnnotation] == "true" || node.Annotations[UnreadyAnnotation] == "true" {
		ready = corev1.ConditionFalse
	}
	current := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == ready }
	if slices.ContainsFunc(pod.Status.Conditions, current) {
		return nil
	}
	if pod.Status.Phase != corev1.PodRunning {
		if err := k.mount(ctx, pod); err != nil {
			return err
		}
	}
	// The address is from the range for documentation, and is never dialled.
	pod.Status.HostIP = fmt.Sprintf("192.0.2.%d", 1+crc32.ChecksumIEEE([]byte(node.Name))%254)
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue},
		{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()},
	}
	pod.Status.ContainerStatuses = nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: ready == corev1.ConditionTrue,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}},
		})
	}
	return k.Status().Update(ctx, pod)
}

// mount fails, and so is retried, until the pod's claims are bound.
func (k kubelet) mount(ctx context.Context, pod *corev1.Pod) error {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil {
			var claim corev1.PersistentVolumeClaim
			err := k.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: source.ClaimName}, &claim)
			if err != nil || claim.Status.Phase != corev1.ClaimBound {
				return fmt.Errorf("claim %q is not bound", source.ClaimName)
			}
		}
	}
	return nil
}

// provision makes a volume for a claim of any class. The real controller binds the two.
func (k kubelet) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Spec.VolumeName != "" || claim.DeletionTimestamp != nil {
		return nil
	}
	return client.IgnoreAlreadyExists(k.Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: "pvc-" + string(claim.UID)},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:         corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:      claim.Spec.AccessModes,
			VolumeMode:       claim.Spec.VolumeMode,
			StorageClassName: ptr.Deref(claim.Spec.StorageClassName, ""),
			ClaimRef:         &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: "simulated.upfront.dev", VolumeHandle: string(claim.UID)},
			},
		},
	}))
}
