package inuse

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/stored"
)

const (
	// A request waits this long for a watch that has just started, as that of a new CRD.
	syncPatience = 500 * time.Millisecond
	syncPoll     = 20 * time.Millisecond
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
	state := x.objects.State()
	if !state.HasScope {
		return []gap{{"any objects", starting}}
	}
	for kind, watch := range state.Kinds {
		resource := watch.Resource.GroupResource().String()
		clusterScoped := watch.Resource.Served() && !watch.Resource.Namespaced
		switch {
		case !clusterScoped && !stored.Covers(keyReaders(watch.Guards), namespace):
		case !watch.Resource.Served():
			gaps = append(gaps, gap{kind.GroupKind().String() + " objects", undiscovered})
		case apierrors.IsNotFound(watch.Err):
			// Its CRD has gone with all its objects, and the next Update will say so.
		case apierrors.IsForbidden(watch.Err):
			gaps = append(gaps, gap{resource, forbidden})
		case watch.Err != nil:
			gaps = append(gaps, gap{resource, unwatched})
		case watch.Listing:
			gaps = append(gaps, gap{resource, starting})
		}
	}
	return gaps
}

// consumerGaps tells of a consumer that could not be read or judged, if err is not nil.
func consumerGaps(ctx context.Context, consumer stored.Task, err error) []gap {
	if err == nil {
		return nil
	}
	// The error may name what the requester must not know of.
	logger := log.FromContext(ctx, "kind", consumer.Kind.Kind, "consumer", consumer.String())
	logger.Info("Cannot judge a consumer", "cause", err.Error())
	denied, isDenied := errors.AsType[*facts.GrantError](err)
	if isDenied && denied.Resource.Group == consumer.Kind.Group {
		return []gap{{denied.Resource.String(), forbidden}}
	}
	return []gap{{consumer.Kind.GroupKind().String() + " objects", unjudged}}
}
