package metrics

import (
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
)

// Workqueues is controller-runtime's provider, which every named queue must be given. The default one
// is whichever was set first, and the API server's code, which check links, sets one that nothing serves.
var Workqueues = sync.OnceValue(func() workqueue.MetricsProvider {
	// Only its priority queue hands it out. One without a name has no metrics.
	var options *priorityqueue.Opts[struct{}]
	priorityqueue.New("", func(o *priorityqueue.Opts[struct{}]) { options = o }).ShutDown()
	return options.MetricProvider
})
