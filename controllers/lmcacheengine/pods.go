package lmcacheengine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/controllers"
)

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
