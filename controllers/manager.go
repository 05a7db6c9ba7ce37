package controllers

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"upfront.dev/upfront/internal/child"
)

// CacheOptions keeps in the manager's cache only what the controllers read.
func CacheOptions() cache.Options {
	return cache.Options{
		DefaultTransform: trim,
		// A stray read must not start caching a whole type, least of all Secrets.
		ReaderFailOnMissingInformer: true,
	}
}

func trim(item any) (any, error) {
	object, ok := item.(metav1.Object)
	if !ok {
		return item, nil
	}
	var ours []metav1.ManagedFieldsEntry
	if i := slices.IndexFunc(object.GetManagedFields(), child.IsOurEntry); i >= 0 {
		ours = append(ours, object.GetManagedFields()[i])
	}
	object.SetManagedFields(ours)

	switch o := item.(type) {
	case *metav1.PartialObjectMetadata:
		// Other annotations may hold a Secret's values, as kubectl's last-applied one does.
		keepAnnotations(o, func(key string) bool {
			return key == child.DigestAnnotation || key == child.OwnerUIDAnnotation
		})
	case *corev1.Pod:
		trimPod(o)
	case *corev1.Service:
		o.Spec = corev1.ServiceSpec{Type: o.Spec.Type}
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *corev1.PersistentVolumeClaim:
		o.Annotations = nil
		o.Spec = corev1.PersistentVolumeClaimSpec{StorageClassName: o.Spec.StorageClassName}
	case *appsv1.StatefulSet:
		o.Spec.Template = corev1.PodTemplateSpec{}
		for i, claim := range o.Spec.VolumeClaimTemplates {
			o.Spec.VolumeClaimTemplates[i] = corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: claim.Name}}
		}
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *appsv1.Deployment:
		o.Spec.Template = corev1.PodTemplateSpec{}
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *appsv1.DaemonSet:
		o.Spec.Template = corev1.PodTemplateSpec{}
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	}
	return item, nil
}

func keepAnnotations(object metav1.Object, keep func(key string) bool) {
	annotations := object.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !keep(key) })
	// The copy frees the room that the others took.
	object.SetAnnotations(child.Merge(annotations))
}

// trimPod keeps a pod's identity, place, requests and readiness, and of one that is not
// ready also its owners and the reason. Every pod of the cluster is cached.
func trimPod(pod *corev1.Pod) {
	// A WorkloadMonitor reads these.
	keepAnnotations(pod, func(key string) bool {
		return strings.HasPrefix(key, "workload.cozystack.io/") || strings.HasPrefix(key, "kubevirt.io/cluster-instance")
	})
	spec := corev1.PodSpec{NodeName: pod.Spec.NodeName}
	status := corev1.PodStatus{HostIP: pod.Status.HostIP}
	for _, container := range pod.Spec.Containers {
		if requests := container.Resources.Requests; len(requests) > 0 {
			resources := corev1.ResourceRequirements{Requests: requests}
			spec.Containers = append(spec.Containers, corev1.Container{Resources: resources})
		}
	}
	if PodReady(pod) {
		pod.OwnerReferences = nil
		status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	} else {
		if i := slices.IndexFunc(pod.Status.Conditions, isUnscheduled); i >= 0 {
			status.Conditions = []corev1.PodCondition{pod.Status.Conditions[i]}
		}
		status.InitContainerStatuses = waitingReasons(pod.Status.InitContainerStatuses)
		status.ContainerStatuses = waitingReasons(pod.Status.ContainerStatuses)
	}
	pod.Spec, pod.Status = spec, status
}

func waitingReasons(containers []corev1.ContainerStatus) []corev1.ContainerStatus {
	var kept []corev1.ContainerStatus
	for _, container := range containers {
		if waiting := container.State.Waiting; waiting != nil {
			state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: waiting.Reason}}
			kept = append(kept, corev1.ContainerStatus{Name: container.Name, State: state})
		}
	}
	return kept
}

// PodReady reports whether pod's Ready condition is true.
func PodReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

const discoveryTimeout = 5 * time.Second

// NewMapper is a manager's MapperProvider. The mapper asks discovery without a context and
// under a lock that every client needs, so one call that never returned would stop them all.
func NewMapper(config *rest.Config, shared *http.Client) (meta.RESTMapper, error) {
	bounded := *shared
	bounded.Timeout = discoveryTimeout
	return apiutil.NewDynamicRESTMapper(config, &bounded)
}
