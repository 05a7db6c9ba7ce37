package controllers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// workloadKind returns the kind of a typed child that has pods, or "".
func workloadKind(object client.Object) string {
	switch object.(type) {
	case *appsv1.StatefulSet:
		return "StatefulSet"
	case *appsv1.DaemonSet:
		return "DaemonSet"
	case *appsv1.Deployment:
		return "Deployment"
	}
	return ""
}

// workloadOf names the workload of a pod that is neither ready nor being deleted.
// The cache keeps no other pod's controller.
func workloadOf(pod client.Object) (kind, name string) {
	ref := metav1.GetControllerOfNoCopy(pod)
	switch {
	case ref == nil || pod.GetDeletionTimestamp() != nil:
		return "", ""
	case ref.Kind == "ReplicaSet":
		return "Deployment", strings.TrimSuffix(ref.Name, "-"+pod.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey])
	}
	return ref.Kind, ref.Name
}

func (w *watches) podIndex() string { return "unready/" + w.owner.Kind }

// podSources wake a resource for the unready pods of its workloads, if it has any among owns.
func (w *watches) podSources(owns []Type) []source.Source {
	workloads := map[string]client.Object{}
	for _, t := range owns {
		if kind := workloadKind(t.Object); kind != "" && t.WithStatus {
			workloads[kind] = t.Object
		}
	}
	if len(workloads) == 0 {
		return nil
	}
	index := func(pod client.Object) []string {
		if kind, name := workloadOf(pod); workloads[kind] != nil {
			return []string{kind + "/" + name}
		}
		return nil
	}
	return WatchPods(w.cache, w.podIndex(), index, func(ctx context.Context, pod client.Object) []reconcile.Request {
		kind, name := workloadOf(pod)
		if workloads[kind] == nil {
			return nil
		}
		// A workload that is not cached yet brings its own pass.
		workload := workloads[kind].DeepCopyObject().(client.Object)
		if w.cache.Get(ctx, client.ObjectKey{Namespace: pod.GetNamespace(), Name: name}, workload) != nil {
			return nil
		}
		return w.owners(ctx, workload)
	})
}

// WatchPods indexes the cached pods under a field, and wakes the resources that a pod's change concerns.
func WatchPods(informers cache.Cache, field string, index client.IndexerFunc, wake handler.MapFunc) []source.Source {
	// Sources start before the first pass, and only on the leader, so no other replica caches pods for this.
	addIndex := source.Func(func(ctx context.Context, _ Queue) error {
		return informers.IndexField(ctx, &corev1.Pod{}, field, index)
	})
	changes := source.Kind[client.Object](informers, &corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(wake))
	return []source.Source{addIndex, changes}
}

// unreadyPods returns a child's pods that are not ready, from the cache and by name.
func (c *Cluster) unreadyPods(ctx context.Context, workload client.Object) ([]corev1.Pod, error) {
	kind := workloadKind(workload)
	if kind == "" {
		return nil, nil
	}
	var pods corev1.PodList
	ofWorkload := client.MatchingFields{c.watches.podIndex(): kind + "/" + workload.GetName()}
	err := c.List(ctx, &pods, client.InNamespace(workload.GetNamespace()), ofWorkload)
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return cmp.Compare(a.Name, b.Name) })
	return pods.Items, err
}

// stuckPod says why a pod does not run. It is zero for one that does.
type stuckPod struct{ reason, message string }

// firstStuckPod returns the first pod of children that does not run.
func (c *Cluster) firstStuckPod(ctx context.Context, children []client.Object) (stuckPod, error) {
	for _, workload := range children {
		pods, err := c.unreadyPods(ctx, workload)
		if err != nil {
			return stuckPod{}, err
		}
		for i := range pods {
			if stuck := whyStuck(&pods[i]); stuck.reason != "" {
				return stuck, nil
			}
		}
	}
	return stuckPod{}, nil
}

// whyStuck leaves out a container's message, in which the runtime may quote a variable's value.
func whyStuck(pod *corev1.Pod) stuckPod {
	if i := slices.IndexFunc(pod.Status.Conditions, isUnscheduled); i >= 0 {
		why := pod.Status.Conditions[i]
		message := fmt.Sprintf("pod %q is not scheduled: %s: %s", pod.Name, why.Reason, why.Message)
		return stuckPod{"PodNotScheduled", message}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		// That reason only points at an init container.
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "PodInitializing" {
			message := fmt.Sprintf("container %q of pod %q is waiting: %s", container.Name, pod.Name, waiting.Reason)
			return stuckPod{"ContainerWaiting", message}
		}
	}
	return stuckPod{}
}

func isUnscheduled(c corev1.PodCondition) bool {
	return c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse
}
