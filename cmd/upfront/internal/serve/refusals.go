package serve

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/events"

	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
)

// A controller that is refused tries again and again, and its Events must not fill etcd.
const (
	eventsPerSecond = 1
	eventBurst      = 25
	eventInterval   = time.Minute
	// maxNote is the API server's limit, with room for the mark of a cut.
	maxNote = 1000
)

// refusalEvents records an Event for a refusal, at most once a minute for an object, and within a rate for all.
type refusalEvents struct {
	recorder events.EventRecorder
	limiter  *rate.Limiter

	mu     sync.Mutex
	recent *cache.LRUExpireCache
}

func newRefusalEvents(recorder events.EventRecorder) *refusalEvents {
	const remembered = 1024
	limiter := rate.NewLimiter(eventsPerSecond, eventBurst)
	return &refusalEvents{recorder: recorder, limiter: limiter, recent: cache.NewLRUExpireCache(remembered)}
}

func (e *refusalEvents) record(object *unstructured.Unstructured, user string, errs finding.List) {
	// A policy on Events could refuse this one too.
	if object.GetKind() == "Event" {
		return
	}
	// Each try under generateName has another name.
	key := [3]string{object.GetKind(), object.GetNamespace(), cmp.Or(object.GetGenerateName(), object.GetName())}
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, recorded := e.recent.Get(key); recorded || !e.limiter.Allow() {
		return
	}
	e.recent.Add(key, true, eventInterval)
	regarding := &corev1.ObjectReference{
		APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), UID: object.GetUID(),
		Name: cmp.Or(object.GetName(), object.GetGenerateName()+"generated"),
	}
	note := fmt.Sprintf("Refused for %s: %v", finding.Printable(user), errs[0])
	if len(errs) > 1 {
		note += fmt.Sprintf(", and %d more", len(errs)-1)
	}
	note = conditions.Truncate(note, maxNote)
	e.recorder.Eventf(regarding, nil, corev1.EventTypeWarning, "Refused", "Admit", "%s", note)
}
