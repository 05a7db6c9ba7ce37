package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

	// argoNamespace is where Argo CD keeps its Applications by default.
	argoNamespace = "argocd"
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
		err := w.tell(ctx, n)
		switch {
		case err == nil || apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		case rehearsal.IsRejection(err):
			log.FromContext(ctx).Error(err, "Recording an Event", "namespace", n.object.Namespace, "name", n.object.Name)
		default:
			retry()
		}
	}
	return nil
}

func (w *eventWriter) tell(ctx context.Context, n notice) error {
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
	return errors.Join(errs...)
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
		found = slices.DeleteFunc(found, func(o metav1.PartialObjectMetadata) bool { return o.Namespace != argoNamespace })
	}
	if len(found) == 0 {
		return none, err
	}
	reference := &corev1.ObjectReference{Namespace: found[0].Namespace, Name: found[0].Name, UID: found[0].UID}
	reference.SetGroupVersionKind(kind)
	return reference, nil
}

// record creates the Event, or renews it if this process has told it before.
func (w *eventWriter) record(ctx context.Context, n notice, regarding corev1.ObjectReference, note string) error {
	digest := sha256.Sum256(fmt.Append(nil, regarding.UID, n.object.UID, n.description))
	event := &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: cmp.Or(regarding.Namespace, metav1.NamespaceDefault), Name: fmt.Sprintf("%s.%.12x", reportName, digest),
		},
		EventTime: metav1.NowMicro(), ReportingController: child.FieldManager, ReportingInstance: w.instance,
		Type: corev1.EventTypeWarning, Reason: eventReason, Action: conditions.Truncate("Audit "+n.rule, maxAction),
		Regarding: regarding, Note: conditions.Truncate(note, maxNote),
	}
	if regarding != n.object {
		event.Related = &n.object
	}
	err := w.client.Create(ctx, event)
	if !apierrors.IsAlreadyExists(err) || n.count == 1 {
		return client.IgnoreAlreadyExists(err)
	}
	renewed := event.DeepCopy()
	renewed.Series = &eventsv1.EventSeries{Count: n.count, LastObservedTime: event.EventTime}
	return w.client.Patch(ctx, renewed, client.MergeFrom(event))
}
