package controllers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/stamp"
)

// resubmitInterval is how often a refused resource is tried again, for facts that are not watched.
const resubmitInterval = time.Minute

// admit returns nil for a resource that admission has stamped. Any other it
// resubmits, so that admission judges it as new.
func (l *loop[T]) admit(ctx context.Context, cluster *Cluster, stored *unstructured.Unstructured) error {
	if stamp.Valid(l.key, stored) {
		return nil
	}
	// Any Secret of the namespace may be the one that it was refused for.
	cluster.track(secretKind, client.ObjectKey{Namespace: stored.GetNamespace()})

	resubmit := func(options ...client.PatchOption) error {
		submitted := stored.DeepCopy()
		submitted.SetAnnotations(child.Merge(stored.GetAnnotations(), map[string]string{
			stamp.ResubmitAnnotation: stored.GetResourceVersion(),
		}))
		err := l.client.Patch(ctx, submitted, MergeFromVersion(stored), options...)
		if err == nil && !stamp.Valid(l.key, submitted) {
			return errors.New("upfront's webhooks were not both called; check their configurations")
		}
		return err
	}
	// Without the webhooks, a real write would only bring another pass and another write.
	err := resubmit(client.DryRunAll)
	if err == nil {
		err = resubmit()
	}
	if err == nil || apierrors.IsNotFound(err) {
		return errSuperseded
	}
	if findings := findingsOf(err); findings != "" {
		return Stalled.Errorf(ReasonNotAdmitted, "admission refuses the stored spec: %s", findings)
	}
	err = l.unlessSuperseded(ctx, stored, err)
	return Failed.Errorf(ReasonResubmitFailed, "submitting the stored spec to admission: %w", err)
}

func findingsOf(err error) string {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || refusal.ErrStatus.Details == nil || (!apierrors.IsForbidden(err) && !apierrors.IsInvalid(err)) {
		return ""
	}
	var lines []string
	for _, cause := range refusal.ErrStatus.Details.Causes {
		lines = append(lines, fmt.Sprintf("%s: %s", cause.Field, cause.Message))
	}
	return strings.Join(lines, " ")
}
