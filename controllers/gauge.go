package controllers

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/metrics"
)

// conditionGauge counts a kind's resources by condition, so that the metric needs no label per resource.
type conditionGauge struct {
	kind string

	mu    sync.Mutex
	holds map[client.ObjectKey]string
}

// set records the condition that holds for a resource, or "" once it is gone.
func (g *conditionGauge) set(resource client.ObjectKey, condition string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if was, counted := g.holds[resource]; counted {
		metrics.Resources.WithLabelValues(g.kind, was).Dec()
		delete(g.holds, resource)
	}
	if condition != "" {
		metrics.Resources.WithLabelValues(g.kind, condition).Inc()
		g.holds[resource] = condition
	}
}
