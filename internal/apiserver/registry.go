package apiserver

import (
	"cmp"
	"context"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/core"

	"upfront.dev/upfront/internal/sample"
)

// These do what the API server's registry does around a strategy. They change the object, and need the gates set.

// attempt is an object in its internal form, and the answer to it.
type attempt struct {
	object   runtime.Object
	errs     field.ErrorList
	warnings []string
	// isOfUpdate, if set, tells the errors that a create would not have.
	isOfUpdate func(*field.Error) bool
}

func metadataOf(object runtime.Object) metav1.Object {
	metadata, _ := meta.Accessor(object) // Every kind with a strategy has it.
	return metadata
}

func (k *Kind) requestFor(ctx context.Context, object metav1.Object) context.Context {
	if !k.strategy.NamespaceScoped() {
		object.SetNamespace("")
	}
	// Validation logs where its two implementations differ, with the values.
	ctx = logr.NewContext(ctx, logr.Discard())
	ctx = request.WithNamespace(ctx, object.GetNamespace())
	return request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true, APIGroup: k.gvk.Group, APIVersion: k.gvk.Version,
	})
}

func (k *Kind) create(ctx context.Context, object runtime.Object) attempt {
	metadata := metadataOf(object)
	// A Job that was read from a cluster has its own UID in its selector.
	uid := cmp.Or(metadata.GetUID(), sample.UID)
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID(uid)
	metadata.SetResourceVersion("")
	metadata.SetManagedFields(nil)
	if metadata.GetName() == "" && metadata.GetGenerateName() != "" {
		metadata.SetName(sample.Name(metadata.GetGenerateName()))
	}
	ctx = k.requestFor(ctx, metadata)
	a := attempt{object: object, errs: outsideStrategy(object, nil)}
	k.strategy.PrepareForCreate(ctx, object)
	a.errs = append(a.errs, rest.ValidateCreate(ctx, object, k.strategy)...)
	if len(a.errs) == 0 {
		a.warnings = k.strategy.WarningsOnCreate(ctx, object)
	}
	return a
}

func (k *Kind) update(ctx context.Context, object, stored runtime.Object) attempt {
	stored = stored.DeepCopyObject()
	metadata, old := metadataOf(object), metadataOf(stored)
	old.SetResourceVersion(cmp.Or(old.GetResourceVersion(), "1"))
	metadata.SetResourceVersion(old.GetResourceVersion())
	metadata.SetUID(old.GetUID())
	metadata.SetGeneration(old.GetGeneration())
	metadata.SetCreationTimestamp(old.GetCreationTimestamp())
	metadata.SetDeletionTimestamp(old.GetDeletionTimestamp())
	metadata.SetDeletionGracePeriodSeconds(old.GetDeletionGracePeriodSeconds())
	metadata.SetManagedFields(nil)
	ctx = k.requestFor(ctx, metadata)
	a := attempt{object: object, errs: outsideStrategy(object, stored)}
	k.strategy.PrepareForUpdate(ctx, object, stored)
	a.errs = append(a.errs, rest.ValidateUpdate(ctx, object, stored, k.strategy)...)
	if len(a.errs) == 0 {
		a.warnings = k.strategy.WarningsOnUpdate(ctx, object, stored)
	}
	return a
}

// outsideStrategy does what a kind's storage, or a plugin that is always on, adds. Stored is nil on a create.
func outsideStrategy(object, stored runtime.Object) field.ErrorList {
	switch object := object.(type) {
	case *core.Service:
		old, _ := stored.(*core.Service)
		return allocate(object, old)
	case *core.Pod:
		if _, isMirror := object.Annotations[core.MirrorPodAnnotationKey]; !isMirror {
			object.Spec.ServiceAccountName = cmp.Or(object.Spec.ServiceAccountName, "default")
			//nolint:staticcheck // Validation wants the two to be the same.
			object.Spec.DeprecatedServiceAccount = object.Spec.ServiceAccountName
		}
	case *core.Namespace:
		_, errs := podSecurityOf(object.Labels)
		return errs
	}
	return nil
}
