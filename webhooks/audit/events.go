package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/webhooks/rehearsal"
	"upfront.dev/upfront/webhooks/stored"
)

const (
	eventReason = "PolicyViolation"

	// A new policy may fault every object of a cluster.
	noticesPerSecond = 5
	noticeBurst      = 100

	// These are the API server's limits.
	maxNote   = 1024
	maxAction = 128
)

// eventWriter tells each fault that is due to its object, and to what has applied that. An Event's name follows from
// what it tells, so a restart repeats none. client-go's recorder names them by the time.
type eventWriter struct {
	standing *standing
	client   client.Client
	kinds    *discovery.Cache
	instance string
}

func newEventWriter(faults *standing, uncached client.Client, kinds *discovery.Cache) *eventWriter {
	host, _ := os.Hostname()
	return &eventWriter{faults, uncached, kinds, child.FieldManager + "-" + host}
}

// Start implements manager.Runnable.
func (w *eventWriter) Start(ctx context.Context) error {
	limiter := rate.NewLimiter(noticesPerSecond, noticeBurst)
	for ctx.Err() == nil {
		_ = limiter.Wait(ctx) // It fails only once ctx has ended.
		n, retry, running := w.standing.take(ctx)
		if !running {
			break
		}
		errs := slices.DeleteFunc(w.tell(ctx, n), func(err error) bool {
			return client.IgnoreNotFound(err) == nil || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
		})
		if len(errs) > 0 {
			log.FromContext(ctx).Error(errors.Join(errs...), "Recording an Event", "namespace", n.object.Namespace)
		}
		if slices.ContainsFunc(errs, func(err error) bool { return !rehearsal.IsRejection(err) }) {
			retry()
			_ = limiter.WaitN(ctx, noticeBurst) // An API server that fails gets a rest.
		}
	}
	return nil
}

func (w *eventWriter) tell(ctx context.Context, n notice) []error {
	ctx, cancel := context.WithTimeout(ctx, stored.Timeout)
	defer cancel()
	errs := []error{w.record(ctx, n, n.object, n.description)}
	for _, named := range n.owners {
		owner, err := w.find(ctx, named)
		if owner != nil && owner.UID != n.object.UID {
			object := fmt.Sprintf("%s %q", n.object.Kind, n.object.Name)
			if n.object.Namespace != "" && n.object.Namespace != owner.Namespace {
				object += fmt.Sprintf(" in namespace %q", n.object.Namespace)
			}
			err = w.record(ctx, n, *owner, finding.Printable(object)+": "+n.description)
		}
		errs = append(errs, err)
	}
	return errs
}

// find returns nil if there is no such owner, or if its mark fits several.
func (w *eventWriter) find(ctx context.Context, owner gitops.Owner) (none *corev1.ObjectReference, _ error) {
	resource, err := w.kinds.LookupAnyVersion(ctx, owner.Kind)
	if err != nil || !resource.Served() || !discovery.Addressable(owner.Namespace, owner.Name) {
		return none, err
	}
	kind := resource.GroupVersion().WithKind(owner.Kind.Kind)
	list := untyped.MetadataList(kind)
	err = w.client.List(ctx, list, client.InNamespace(owner.Namespace), client.MatchingFields{"metadata.name": owner.Name})
	found := list.Items
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(o metav1.PartialObjectMetadata) bool {
			return o.Namespace != gitops.ArgoNamespace
		})
	}
	if len(found) == 0 {
		return none, err
	}
	reference := &corev1.ObjectReference{Namespace: found[0].Namespace, Name: found[0].Name, UID: found[0].UID}
	reference.SetGroupVersionKind(kind)
	return reference, nil
}

// record creates the Event, or renews it if it would not outlast the next look.
func (w *eventWriter) record(ctx context.Context, n notice, regarding corev1.ObjectReference, note string) error {
	digest := sha256.Sum256(fmt.Append(nil, regarding.UID, n.object.UID, n.description))
	key := client.ObjectKey{
		Namespace: cmp.Or(regarding.Namespace, metav1.NamespaceDefault), Name: fmt.Sprintf("%s.%.12x", reportName, digest),
	}
	event := &eventsv1.Event{}
	err := w.client.Get(ctx, key, event)
	if err == nil {
		return w.renew(ctx, event)
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	event = &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name},
		EventTime:  metav1.NowMicro(), ReportingController: child.FieldManager, ReportingInstance: w.instance,
		Type: corev1.EventTypeWarning, Reason: eventReason, Action: conditions.Truncate("Audit "+n.rule, maxAction),
		Regarding: regarding, Note: conditions.Truncate(note, maxNote),
	}
	if regarding != n.object {
		event.Related = &n.object
	}
	return client.IgnoreAlreadyExists(w.client.Create(ctx, event))
}

func (w *eventWriter) renew(ctx context.Context, event *eventsv1.Event) error {
	last := ptr.Deref(event.Series, eventsv1.EventSeries{Count: 1, LastObservedTime: event.EventTime})
	if time.Since(last.LastObservedTime.Time) < eventLife/2 {
		return nil
	}
	renewed := event.DeepCopy()
	renewed.Series = &eventsv1.EventSeries{Count: last.Count + 1, LastObservedTime: metav1.NowMicro()}
	return w.client.Patch(ctx, renewed, client.MergeFrom(event))
}
