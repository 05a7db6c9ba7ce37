package main

import (
	"encoding/json"
	"os"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/api/kappital/payload"
	"upfront.dev/upfront/internal/fieldpath"
)

// leaves are not described by their fields. The pod template is described once, not for each kind.
var leaves = map[reflect.Type]string{
	reflect.TypeFor[resource.Quantity]():               "quantity",
	reflect.TypeFor[intstr.IntOrString]():              "int-or-string",
	reflect.TypeFor[metav1.Time]():                     "string",
	reflect.TypeFor[[]byte]():                          "string",
	reflect.TypeFor[metav1.FieldsV1]():                 "object",
	reflect.TypeFor[corev1.PodTemplateSpec]():          "object",
	reflect.TypeFor[apiextensionsv1.JSONSchemaProps](): "object",
}

// writeShapes writes the JSON types of a ServicePackage's payload, so that the policy refuses what the reconciler
// could not decode. A struct is an object of its fields, a list is {"[]": item}, a map is {"{}": value}, and
// anything else is the name of its type.
func writeShapes() error {
	text, err := json.MarshalIndent(map[string]any{
		"payload":  fields(reflect.TypeFor[payload.Payload]()),
		"template": fields(reflect.TypeFor[corev1.PodTemplateSpec]()),
		"crd":      fields(reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]()),
	}, "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile("policies/kinds/servicepackage/shapes/data.json", append(text, '\n'), 0o600)
}

func shape(t reflect.Type) any {
	if name, isLeaf := leaves[t]; isLeaf {
		return name
	}
	switch t.Kind() {
	case reflect.Pointer:
		return shape(t.Elem())
	case reflect.Slice:
		return map[string]any{"[]": shape(t.Elem())}
	case reflect.Map:
		return map[string]any{"{}": shape(t.Elem())}
	case reflect.Struct:
		return fields(t)
	default:
		return t.Kind().String()
	}
}

func fields(t reflect.Type) map[string]any {
	shapes := map[string]any{}
	for name, field := range fieldpath.JSONFields(t) {
		shapes[name] = shape(field)
	}
	return shapes
}
