package apiserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"

	"upfront.dev/upfront/internal/fieldpath"
	crdschema "upfront.dev/upfront/internal/schema"
)

// store returns the stored object in its internal form. A file that would have been refused has stored none.
func (k *Kind) store(ctx context.Context, request Request) (stored runtime.Object, err error) {
	if request.Stored == nil {
		return stored, nil
	}
	internal, err := k.decode(request.Stored)
	if err != nil {
		return nil, fmt.Errorf("reading the stored object: %w", err)
	}
	if request.Earlier == nil {
		return internal, nil
	} else if len(k.create(ctx, internal).errs) > 0 {
		return stored, nil
	}
	settle(internal)
	return internal, nil
}

// settle gives a new object the status that its controller soon would, where that decides what may change.
func settle(object runtime.Object) {
	switch object := object.(type) {
	case *core.PersistentVolumeClaim:
		object.Status.Phase, object.Status.Capacity = core.ClaimBound, object.Spec.Resources.Requests
	case *apiextensions.CustomResourceDefinition:
		established := apiextensions.CustomResourceDefinitionCondition{
			Type: apiextensions.Established, Status: apiextensions.ConditionTrue,
		}
		apiextensions.SetCRDCondition(object, established)
		// Its objects may have been migrated since.
		object.Status.StoredVersions = nil
	}
}

// updateByAnyTool keeps the errors that an update has whether it replaces the stored object or is merged into it.
// Tools differ in what they keep of the fields that others have set, such as a Job's selector or a claim's volume.
func (k *Kind) updateByAnyTool(ctx context.Context, request Request, object, stored runtime.Object) attempt {
	replaced := k.update(ctx, object.DeepCopyObject(), stored)
	lastApplied := request.Stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if len(replaced.errs) == 0 && lastApplied == "" {
		return replaced
	}
	ofCreate := sets.New[string]()
	for _, err := range k.create(ctx, object).errs {
		ofCreate.Insert(gist(err))
	}
	replaced.isOfUpdate = func(err *field.Error) bool { return !ofCreate.Has(gist(err)) }
	object, err := k.strategicMerge(request, stored, []byte(lastApplied))
	if err != nil {
		// A list with an absent key cannot be merged.
		return replaced
	}
	merged := k.update(ctx, object, stored)
	merged.isOfUpdate = replaced.isOfUpdate
	limit := func(errs field.ErrorList) field.ErrorList { return errs[:min(len(errs), crdschema.MaxFaults+1)] }
	merged.errs = slices.DeleteFunc(limit(merged.errs), func(err *field.Error) bool {
		return !slices.ContainsFunc(limit(replaced.errs), func(other *field.Error) bool { return overlap(err, other) })
	})
	if request.Earlier != nil {
		// The next version of a file is whole, so it cannot lean on what a merge would keep.
		merged.errs = append(merged.errs, slices.DeleteFunc(replaced.errs, replaced.isOfUpdate)...)
	}
	return merged
}

// overlap reports whether one error's field holds the other's.
func overlap(a, b *field.Error) bool {
	first, second := fieldpath.Parse(a.Field, nil), fieldpath.Parse(b.Field, nil)
	return first.HasPrefix(second) || second.HasPrefix(first)
}

func gist(err *field.Error) string { return err.Field + " " + string(err.Type) + " " + err.Detail }

// strategicMerge is the merge of `kubectl apply`. Original is its record of the last apply, if there is one.
func (k *Kind) strategicMerge(request Request, stored runtime.Object, original []byte) (runtime.Object, error) {
	current, err := k.encode(stored)
	if err != nil {
		return nil, err
	}
	var originalErr error
	if len(original) == 0 && request.Earlier != nil {
		original, originalErr = json.Marshal(request.Earlier)
	}
	wanted, wantedErr := json.Marshal(request.Object)
	live, liveErr := json.Marshal(current)
	keys, err := strategicpatch.NewPatchMetaFromStruct(reflect.New(k.goType()).Interface())
	if err := errors.Join(originalErr, wantedErr, liveErr, err); err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, wanted, live, keys, true)
	if err != nil {
		return nil, err
	}
	merged, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, keys)
	if err != nil {
		return nil, err
	}
	return k.decodeJSON(merged)
}
