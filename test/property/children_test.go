package property_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	podKind   = schema.FromAPIVersionAndKind("v1", "Pod")
	claimKind = schema.FromAPIVersionAndKind("v1", "PersistentVolumeClaim")
	// childKinds are in the order in which a backup is restored.
	childKinds = []schema.GroupVersionKind{
		schema.FromAPIVersionAndKind("v1", "ServiceAccount"),
		schema.FromAPIVersionAndKind("rbac.authorization.k8s.io/v1", "ClusterRole"),
		schema.FromAPIVersionAndKind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"),
		schema.FromAPIVersionAndKind("v1", "Secret"),
		schema.FromAPIVersionAndKind("v1", "ConfigMap"),
		schema.FromAPIVersionAndKind("v1", "Service"),
		schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "PodMonitor"),
		schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "ServiceMonitor"),
		schema.FromAPIVersionAndKind("apps/v1", "StatefulSet"),
		schema.FromAPIVersionAndKind("apps/v1", "DaemonSet"),
		schema.FromAPIVersionAndKind("apps/v1", "Deployment"),
	}
)

// named returns, as they are now, the objects of some kinds whose names hold the example's id.
func (r *run) named(
	ctx context.Context, e *example, kinds ...schema.GroupVersionKind,
) ([]*unstructured.Unstructured, error) {
	var found []*unstructured.Unstructured
	for _, kind := range kinds {
		if kind.Group == "rbac.authorization.k8s.io" && !slices.Contains(r.clusterWide, "clusterroles") {
			continue
		}
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind)
		if err := r.Client.List(ctx, &list, client.InNamespace(r.namespace)); err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			if idIn(item.Name) != e.id {
				continue
			}
			object := &unstructured.Unstructured{}
			object.SetGroupVersionKind(kind)
			if err := r.Client.Get(ctx, client.ObjectKeyFromObject(&item), object); err == nil {
				found = append(found, object)
			} else if !apierrors.IsNotFound(err) {
				return nil, err
			}
		}
	}
	return found, nil
}

func (r *run) children(ctx context.Context, e *example) ([]*unstructured.Unstructured, error) {
	children, err := r.named(ctx, e, childKinds...)
	return slices.DeleteFunc(children, func(child *unstructured.Unstructured) bool {
		return child.GetDeletionTimestamp() != nil
	}), err
}

func ownedBy(object, owner metav1.Object) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return ref.UID == owner.GetUID()
	})
}

func describe(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

// survivor returns the very same object as it is now, and fails if that is gone or going.
func (r *run) survivor(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live := object.DeepCopy()
	if err := r.Client.Get(ctx, client.ObjectKeyFromObject(object), live); client.IgnoreNotFound(err) != nil {
		return nil, err
	} else if err != nil || live.GetUID() != object.GetUID() || live.GetDeletionTimestamp() != nil {
		return nil, fmt.Errorf("%s was deleted", describe(object))
	}
	return live, nil
}

func (r *run) gone(ctx context.Context, object *unstructured.Unstructured) error {
	err := r.Client.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopy())
	if err == nil {
		return fmt.Errorf("%s is still there", describe(object))
	}
	return client.IgnoreNotFound(err)
}

// allGone fails until the children have gone, with their pods and with any claim that goes too.
func (r *run) allGone(ctx context.Context, e *example, children []*unstructured.Unstructured) error {
	for _, child := range children {
		if err := r.gone(ctx, child); err != nil {
			return err
		}
	}
	rest, err := r.named(ctx, e, podKind, claimKind)
	for _, object := range rest {
		if object.GetKind() == podKind.Kind || object.GetDeletionTimestamp() != nil || len(object.GetOwnerReferences()) > 0 {
			return fmt.Errorf("%s is still there", describe(object))
		}
	}
	return err
}

// addStrangers copies each child and claim under another name, with all its labels and annotations.
func (r *run) addStrangers(e *example) error {
	originals, err := r.named(r.T.Context(), e, append([]schema.GroupVersionKind{claimKind}, childKinds...)...)
	for i, original := range originals {
		stranger := backup(original)
		// The name holds no id, so that the stranger is nobody's descendant.
		stranger.SetName(fmt.Sprintf("stranger-%d-%d", e.seed, i))
		stranger.SetFinalizers(nil)
		spec, _ := stranger.Object["spec"].(map[string]any)
		switch stranger.GetKind() {
		case "StatefulSet", "Deployment":
			spec["replicas"] = int64(0)
		case "DaemonSet":
			err = errors.Join(
				err, unstructured.SetNestedField(spec, "true", "template", "spec", "nodeSelector", string(wrongNode)),
			)
		case claimKind.Kind:
			delete(spec, "volumeName")
			unstructured.RemoveNestedField(stranger.Object, "metadata", "annotations", "pv.kubernetes.io/bind-completed")
		}
		err = errors.Join(err, r.Client.Create(r.T.Context(), stranger))
		e.strangers = append(e.strangers, stranger)
	}
	return err
}

// dismissStrangers expects that they have outlived their example untouched, and deletes them.
func (r *run) dismissStrangers(e *example) error {
	var errs []error
	for _, stranger := range e.strangers {
		live, err := r.survivor(r.T.Context(), stranger)
		if err == nil && (len(live.GetOwnerReferences()) > 0 || !maps.Equal(live.GetLabels(), stranger.GetLabels())) {
			err = fmt.Errorf("%s was taken over", describe(live))
		}
		if err == nil {
			r.count(r.counts, "strangers that survived")
		}
		errs = append(errs, err, client.IgnoreNotFound(r.Client.Delete(r.T.Context(), stranger)))
	}
	return errors.Join(errs...)
}
