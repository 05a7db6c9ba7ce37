package inuse

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

const (
	// A request waits this long for a watch that has just started, as that of a new CRD.
	syncPatience = 500 * time.Millisecond
	syncPoll     = 20 * time.Millisecond
	// syncTimeout is how long a first list may take before the watch counts as failing.
	syncTimeout = 15 * time.Second
)

// gap is objects that may use a Secret or a ConfigMap, and that could not be seen. It names no single object.
type gap struct {
	Subject string `json:"subject"`
	Cause   cause  `json:"cause"`
}

// cause says why. policies/upfront/inuse has the words and the fix for each.
type cause string

const (
	starting     cause = "starting"
	forbidden    cause = "forbidden"
	unwatched    cause = "unwatched"
	undiscovered cause = "undiscovered"
	unjudged     cause = "unjudged"
)

// awaitWatches returns the gaps for a namespace, once those that are about to close have had a moment.
func (x *Index) awaitWatches(ctx context.Context, namespace string) (gaps []gap) {
	// The gaps that remain tell of a time-out.
	_ = wait.PollUntilContextTimeout(ctx, syncPoll, syncPatience, true, func(context.Context) (bool, error) {
		gaps = x.gaps(namespace)
		return !slices.ContainsFunc(gaps, func(g gap) bool { return g.Cause == starting }), nil
	})
	return gaps
}

// gaps returns the kinds that are judged in a namespace, and whose objects the index may not know.
func (x *Index) gaps(namespace string) (gaps []gap) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.watches == nil {
		return []gap{{"any objects", starting}}
	}
	concern := func(guards []*pipeline.Guard) bool {
		return slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return !g.Match.Excludes(namespace) })
	}
	for kind, guards := range x.scope.Unseen {
		if concern(keyReaders(guards)) {
			gaps = append(gaps, gap{kind.GroupKind().String() + " objects", undiscovered})
		}
	}
	for _, w := range x.watches {
		if why := w.trouble(); why != "" && (!w.informer.Resource.Namespaced || concern(w.guards)) {
			gaps = append(gaps, gap{w.informer.Resource.GroupResource().String(), why})
		}
	}
	return gaps
}

// trouble says why the watch may lack some objects, or is "".
func (w *watch) trouble() cause {
	err := w.informer.Err()
	switch {
	case apierrors.IsForbidden(err):
		return forbidden
	case apierrors.IsNotFound(err):
		// Its CRD has gone with all its objects, and the next Update will say so.
		return ""
	case err == nil && w.informer.HasSynced():
		return ""
	case err == nil && time.Since(w.started) < syncTimeout:
		return starting
	}
	return unwatched
}

// gapOfUser is for a user that could not be read or judged.
func gapOfUser(user reference, err error) gap {
	if denied, isDenied := errors.AsType[*facts.GrantError](err); isDenied && denied.Resource.Group == user.kind.Group {
		return gap{denied.Resource.String(), forbidden}
	}
	return gap{user.kind.GroupKind().String() + " objects", unjudged}
}
