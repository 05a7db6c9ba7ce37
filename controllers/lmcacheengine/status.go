package lmcacheengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/conditions"
)

// A resource that admission has refused has no defaults stored, though its pods may run.
const (
	defaultPort        = 5555
	defaultMetricsPort = 9090
)

func status(e *engine, outcome controllers.Outcome) controllers.Readiness {
	var set appsv1.DaemonSet
	for _, live := range controllers.OfType[*appsv1.DaemonSet](outcome.Children) {
		set = *live
	}
	ready, desired := set.Status.NumberReady, set.Status.DesiredNumberScheduled
	e.Status.ReadyInstances, e.Status.DesiredInstances = ready, desired
	e.Status.Phase = phase(ready, desired, outcome)
	e.Status.Endpoints = endpoints(e, controllers.OfType[*corev1.Pod](outcome.Observed))

	count := fmt.Sprintf("%d/%d instances ready", ready, desired)
	switch {
	case outcome.State == controllers.Stalled:
		setCondition(e, "ConfigValid", false, "", "ValidationFailed", fmt.Sprintf("%.8000v", outcome.Err))
	case outcome.Reason == controllers.ReasonResubmitFailed:
		// Admission has given no verdict.
		meta.RemoveStatusCondition(&e.Status.Conditions, "ConfigValid")
	default:
		setCondition(e, "ConfigValid", true, "Valid", "", "Spec validation passed")
	}
	setCondition(e, "Available", ready > 0, "AtLeastOneReady", "NoReadyInstances", count)
	setCondition(e, "AllInstancesReady", ready > 0 && ready == desired, "AllReady", "NotAllReady", count)

	observed := set.Status.ObservedGeneration >= set.Generation
	switch {
	case desired == 0 && set.Generation > 0 && observed:
		const message = "no node matches the engine's node selector, affinity and tolerations"
		return controllers.Readiness{Reason: "NoMatchingNodes", Message: message}
	case e.Status.Phase != v1alpha1.PhaseRunning:
		return controllers.Readiness{Reason: string(e.Status.Phase), Message: count}
	case !observed || set.Status.UpdatedNumberScheduled < desired:
		return controllers.Readiness{Reason: "RollingOut", Message: "some instances run an earlier spec"}
	}
	return controllers.Readiness{Ready: true, Reason: string(v1alpha1.PhaseRunning), Message: count}
}

func phase(ready, desired int32, outcome controllers.Outcome) v1alpha1.Phase {
	switch {
	case outcome.State == controllers.Stalled:
		return v1alpha1.PhaseFailed
	case outcome.State == controllers.Waiting, ready == 0, desired == 0:
		return v1alpha1.PhasePending
	case ready == desired:
		return v1alpha1.PhaseRunning
	}
	return v1alpha1.PhaseDegraded
}

func endpoints(e *engine, pods []*corev1.Pod) []v1alpha1.Endpoint {
	var all []v1alpha1.Endpoint
	for _, pod := range pods {
		all = append(all, v1alpha1.Endpoint{
			NodeName: pod.Spec.NodeName, HostIP: pod.Status.HostIP, PodName: pod.Name, Ready: controllers.PodReady(pod),
			Port:        cmp.Or(e.Spec.Server.Port, defaultPort),
			MetricsPort: cmp.Or(e.Spec.Prometheus.Port, defaultMetricsPort),
		})
	}
	slices.SortFunc(all, func(a, b v1alpha1.Endpoint) int {
		return cmp.Or(cmp.Compare(a.NodeName, b.NodeName), cmp.Compare(a.PodName, b.PodName))
	})
	return all
}

func setCondition(e *engine, name string, holds bool, reasonIfTrue, reasonIfFalse, message string) {
	why := conditions.Observation{Generation: e.Generation, Reason: reasonIfFalse, Message: message}
	if holds {
		why.Reason = reasonIfTrue
	}
	conditions.Set(&e.Status.Conditions, name, holds, why)
}

const podIndex = "lmcacheengine"

// enginesOf names the engine whose selector labels pod has, if any.
func enginesOf(pod client.Object) []string {
	name := pod.GetLabels()[instanceLabel]
	if name == "" || !labels.ValidatedSetSelector(selector(name)).Matches(labels.Set(pod.GetLabels())) {
		return nil
	}
	return []string{name}
}

func watchPods(informers cache.Cache) []source.Source {
	wake := func(_ context.Context, pod client.Object) (requests []reconcile.Request) {
		for _, name := range enginesOf(pod) {
			requests = append(requests, controllers.Request(pod.GetNamespace(), name))
		}
		return requests
	}
	return controllers.WatchPods(informers, podIndex, enginesOf, wake)
}

// listPods returns the cache's own objects, which must not be changed.
func listPods(ctx context.Context, cluster *controllers.Cluster, e *engine) ([]client.Object, error) {
	return controllers.ListObjects(ctx, cluster, &corev1.PodList{},
		client.InNamespace(e.Namespace), client.MatchingFields{podIndex: e.Name}, client.UnsafeDisableDeepCopy)
}
