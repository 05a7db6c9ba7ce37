package secretpath

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/singleton"
)

// Replicas before v0.3.0 answer only plain paths. Their pods are those of the Service without the chart's label.
const (
	plainPods   = "app.kubernetes.io/name=upfront,!upfront.dev/secret-paths"
	runningPods = "status.phase!=Failed,status.phase!=Succeeded"
)

// watchPlainReplicas has a cache of its own, since upfront may have no right to the pods of other namespaces.
func (p *Paths) watchPlainReplicas(mgr manager.Manager, controller *singleton.Controller) error {
	selector, err := labels.Parse(plainPods)
	if err != nil {
		return err
	}
	own, err := cluster.New(mgr.GetConfig(), func(options *cluster.Options) {
		options.HTTPClient = mgr.GetHTTPClient()
		options.Cache = cache.Options{
			DefaultNamespaces:    map[string]cache.Config{p.Namespace: {}},
			DefaultLabelSelector: selector, DefaultFieldSelector: fields.ParseSelectorOrDie(runningPods),
		}
	})
	if err != nil {
		return err
	}
	p.pods = own.GetCache()
	if err := mgr.Add(own); err != nil {
		return err
	}
	return controller.WatchAll(own.GetCache(), &corev1.Pod{})
}

// plainReplicas reports whether one may be serving, and when that changes with no event, if it does.
func (p *Paths) plainReplicas(ctx context.Context) (serving bool, recheck time.Duration, err error) {
	var pods corev1.PodList
	if err := p.pods.List(ctx, &pods); err != nil {
		return false, 0, err
	}
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			return true, 0, nil
		}
		// A pod on a lost node stays long past the end of its grace period.
		recheck = max(recheck, pod.DeletionTimestamp.Sub(p.clock.Now()))
	}
	return recheck > 0, recheck, nil
}
