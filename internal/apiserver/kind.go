package apiserver

import (
	"encoding/json"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/untyped"
)

// Kind is one version of one of Kubernetes' own kinds, as a release serves it. It is safe for concurrent use.
type Kind struct {
	release  Release
	gvk      schema.GroupVersionKind
	strategy strategy
}

func (k *Kind) goType() reflect.Type { return scheme().AllKnownTypes()[k.gvk] }

// Repair takes the unknown and the mistyped fields out of an object. The other methods need that done.
func (k *Kind) Repair(content map[string]any) *crdschema.Repair {
	repair := crdschema.RepairTyped(content, k.goType())
	if k.release.isUnknown() {
		repair.AllowNewFields(fmt.Sprintf("a field that Kubernetes 1.%d lacks", newestMinor), "use a newer upfront")
	}
	return repair
}

// Default returns an object with Kubernetes' defaults, as a mutating webhook gets it.
func (k *Kind) Default(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	_, newest := k.release.emulated()
	defer serverGates.emulate(newest)()
	typed, err := k.decode(object)
	if err != nil {
		return nil, err
	}
	return k.encode(typed)
}

// decode returns the API server's internal form of an object, with its defaults.
func (k *Kind) decode(object runtime.Object) (_ runtime.Object, err error) {
	var data []byte
	if content, isUntyped := object.(runtime.Unstructured); isUntyped {
		data, err = untyped.Encode(content.UnstructuredContent())
	} else {
		data, err = json.Marshal(object)
	}
	if err != nil {
		return nil, err
	}
	return k.decodeJSON(data)
}

func (k *Kind) decodeJSON(data []byte) (runtime.Object, error) {
	typed := reflect.New(k.goType()).Interface().(runtime.Object)
	if kjson.UnmarshalCaseSensitivePreserveInts(data, typed) != nil {
		// The cause may quote a Secret's value.
		return nil, fmt.Errorf("it cannot be decoded as a %s", k.gvk.Kind)
	}
	scheme().Default(typed)
	return scheme().UnsafeConvertToVersion(typed, runtime.InternalGroupVersioner)
}

func (k *Kind) encode(internal runtime.Object) (*unstructured.Unstructured, error) {
	typed, err := scheme().UnsafeConvertToVersion(internal, k.gvk.GroupVersion())
	if err != nil {
		return nil, err
	}
	content, err := untyped.Of(typed)
	return &unstructured.Unstructured{Object: content}, err
}
