package schema

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/internal/untyped"
)

// RepairTyped changes content until the API server's decoder takes it for a value of the Go type.
func RepairTyped(content map[string]any, goType reflect.Type) *Repair {
	root := shapeOf(goType)
	r := &Repair{root: root, content: content}
	if !decodes(content, root) {
		r.mend(func() []fieldpath.Path { return r.scan(nil, content, root) })
	}
	return r
}

// RepairMetadata is RepairTyped for an object of which only the metadata has a known type.
func RepairMetadata(content map[string]any) *Repair {
	r := &Repair{root: shapeOf(reflect.TypeFor[metav1.PartialObjectMetadata]()), content: content}
	r.mend(func() []fieldpath.Path { return r.scanMetadata(nil) })
	return r
}

// scanMetadata scans that of the resource at path.
func (r *Repair) scanMetadata(resource fieldpath.Path) []fieldpath.Path {
	path := resource.Child("metadata")
	metadata, _ := path.Lookup(r.content)
	if decodes(metadata, metadataShape) {
		return nil
	}
	return r.scan(path, metadata, metadataShape)
}

// decodes asks the API server's own decoder, which tells only of the first value of a wrong type.
func decodes(value any, as goShape) bool {
	data, _ := untyped.Encode(value) // It came from JSON.
	unknown, err := kjson.UnmarshalStrict(data, reflect.New(as.Type).Interface(), kjson.DisallowUnknownFields)
	return err == nil && len(unknown) == 0
}

// scan replaces the mistyped values at and below path, and returns the unknown fields.
func (r *Repair) scan(path fieldpath.Path, value any, at goShape) (unknown []fieldpath.Path) {
	fields, isObject := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case isObject && at.typeName() == "object":
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if field, known := shapeAt(at, fieldpath.New(name)).(goShape); known {
				unknown = append(unknown, r.scan(path.Child(name), fields[name], field)...)
			} else {
				unknown = append(unknown, path.Child(name))
			}
		}
	case isList && at.typeName() == "array":
		for i, item := range items {
			unknown = append(unknown, r.scan(path.At(i), item, shapeOf(at.Elem()))...)
		}
	case !decodes(value, at):
		fault := undecodable(path, value, at)
		fault.Value = value
		r.report(fault)
		r.set(path, standIn(value, at))
		r.gaps = append(r.gaps, path)
	}
	return unknown
}

// standIn returns what the author probably meant, so that other fields may still refer to it, or else a blank.
func standIn(value any, at goShape) any {
	text := fmt.Sprint(value)
	candidates := []any{[]any{value}}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		candidates = append(candidates, number)
	}
	if isScalar(value) {
		candidates = append(candidates, text)
	}
	if truth, err := strconv.ParseBool(text); err == nil {
		candidates = append(candidates, truth)
	}
	for _, candidate := range append(candidates, "") {
		if decodes(candidate, at) {
			return candidate
		}
	}
	return nil
}

// undecodable never quotes a value that may be a Secret's.
func undecodable(path fieldpath.Path, value any, at goShape) finding.Finding {
	_, isText := value.(string)
	_, isInteger := value.(int64)
	switch at.Type {
	case reflect.TypeFor[resource.Quantity]():
		return schemaError(path, Shown(value)+" is not a quantity", "write it like 500m, 2 or 512Mi")
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.MicroTime]():
		return schemaError(path, "is not an RFC 3339 time", `write it like "2030-01-31T00:00:00Z"`)
	case reflect.TypeFor[intstr.IntOrString]():
		if isInteger {
			return schemaError(path, "must be a whole number that fits int32", "correct the number")
		}
		return mistyped(path, "integer or string", value)
	}
	want := at.typeName()
	switch {
	case at.isBytes() && isText && path[0].Key == "data":
		return schemaError(path, "is not base64", "encode it, or move it to stringData")
	case at.isBytes() && isText:
		return schemaError(path, "is not base64", "encode it")
	case want == "integer" && isInteger:
		return schemaError(path, "must be a whole number that fits "+at.Kind().String(), "correct the number")
	case want == "string" && path[len(path)-1].Key == "matchLabels":
		return schemaError(path, "is not taken by this kind of selector", "move its labels up one level")
	case want == "":
		return schemaError(path, "has the wrong type or format", "correct the value")
	}
	fault := mistyped(path, want, value)
	fault.Hint = cmp.Or(formOf(at, value), fault.Hint)
	return fault
}

// formOf is the hint for a short form, such as a bare port, where a small object is needed. Else it is "".
func formOf(at goShape, value any) string {
	const fewFields = 5
	if names := at.names(); isScalar(value) && len(names) > 0 && len(names) <= fewFields {
		return "write it as an object, with " + suggest.OneOf(names)
	}
	if at.typeName() != "array" || decodes([]any{value}, at) {
		return ""
	}
	if names := at.element().names(); len(names) > 0 && len(names) <= fewFields {
		return "write it as a list of objects, with " + suggest.OneOf(names)
	}
	return ""
}
