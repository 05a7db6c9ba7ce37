package secretpath

import (
	"context"
	"crypto/sha256"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// grace is how long a path is answered after it was withdrawn, since each API server caches the configurations.
const grace = 20 * time.Second

// digest keeps the time that a look-up takes from telling anything of a path.
type digest [sha256.Size]byte

func digestOf(path string) digest { return sha256.Sum256([]byte(path)) }

// anyPlainPath is a key that stands for all plain paths. No request has it, since it lacks the first slash.
var anyPlainPath = digestOf("plain")

// accepted is the paths that the API server may be calling, whichever seed signed them.
type accepted struct {
	published sets.Set[digest]
	// withdrawn holds the end of each grace.
	withdrawn map[digest]time.Time
	// plainReplicas says that a replica runs which answers only plain paths.
	plainReplicas bool
}

func (a *accepted) has(path string, now time.Time) bool {
	has := func(d digest) bool { return a.published.Has(d) || now.Before(a.withdrawn[d]) }
	return has(digestOf(path)) || (isPlain(path) && has(anyPlainPath))
}

// update takes the published paths, and whether the API server still calls a webhook of the chart itself.
func (a *accepted) update(paths []string, plainReplicas, callsDeclared bool, now time.Time) {
	published := sets.New[digest]()
	for _, path := range paths {
		published.Insert(digestOf(path))
	}
	// The chart's webhooks alone open nothing: a new install has them on too, until the leader has published.
	if plainReplicas || (callsDeclared && a.published.Has(anyPlainPath)) {
		published.Insert(anyPlainPath)
	}
	withdrawn := map[digest]time.Time{}
	maps.Copy(withdrawn, a.withdrawn)
	maps.DeleteFunc(withdrawn, func(_ digest, end time.Time) bool { return !now.Before(end) })
	for d := range a.published.Difference(published) {
		withdrawn[d] = now.Add(grace)
	}
	*a = accepted{published, withdrawn, plainReplicas}
}

func (p *Paths) syncAccepted(ctx context.Context) (reconcile.Result, error) {
	plainReplicas, recheck, err := p.plainReplicas(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	declared, published, err := p.read(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	var paths []string
	for _, webhook := range published {
		paths = append(paths, webhook.Path())
	}
	callsDeclared := false
	for _, webhook := range declared {
		callsDeclared = callsDeclared || !isSuperseded(webhook)
	}

	p.mu.Lock()
	changed := p.accepted.published == nil || p.accepted.plainReplicas != plainReplicas
	p.accepted.update(paths, plainReplicas, callsDeclared, p.clock.Now())
	p.mu.Unlock()
	if changed && plainReplicas {
		log.FromContext(ctx).Info("The plain paths stay open to any caller until these pods have gone", "selector", plainPods)
	}
	if changed {
		p.OnChange()
	}
	return reconcile.Result{RequeueAfter: recheck}, nil
}
