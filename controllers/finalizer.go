package controllers

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// addFinalizer ends the pass unless the finalizer is there. The pass that follows from the write does the work.
func (l *loop[T]) addFinalizer(ctx context.Context, stored *unstructured.Unstructured) error {
	if l.kind.Finalizer == "" || controllerutil.ContainsFinalizer(stored, l.kind.Finalizer) {
		return nil
	}
	err := l.editFinalizers(ctx, stored, controllerutil.AddFinalizer, l.kind.Finalizer)
	return Failed.Errorf(ReasonAddFinalizerFailed, "adding the finalizer: %w", err)
}

// finalize first reports the deletion, and in the pass that follows cleans up and lets go.
func (l *loop[T]) finalize(
	ctx context.Context, cluster *Cluster, stored *unstructured.Unstructured, resource T,
) (Outcome, error) {
	outcome := Outcome{State: Applied, Deleting: true}
	if reportsDeletion(resource) {
		// The garbage collector is yet to release the children, which are all to stay.
		if !controllerutil.ContainsFinalizer(stored, metav1.FinalizerOrphanDependents) {
			outcome.record(l.kind.Finalize(ctx, cluster, resource))
		}
		if outcome.State == Applied {
			return outcome, l.editFinalizers(ctx, stored, controllerutil.RemoveFinalizer, l.kind.Finalizer)
		}
	}
	err := l.report(ctx, cluster, resource, &outcome)
	return outcome, err
}

// editFinalizers returns errSuperseded unless it fails.
func (l *loop[T]) editFinalizers(
	ctx context.Context, stored *unstructured.Unstructured, edit func(client.Object, string) bool, finalizer string,
) error {
	edited := stored.DeepCopy()
	edit(edited, finalizer)
	err := l.client.Patch(ctx, edited, MergeFromVersion(stored))
	if err == nil || apierrors.IsNotFound(err) {
		return errSuperseded
	}
	return l.unlessSuperseded(ctx, stored, err)
}
