package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/fieldpath"
)

// shape is what a CRD's schema, or a Go type, allows at one place.
type shape interface {
	// typeName is the JSON type, or "" if the place takes several.
	typeName() string
	// names are those of an object's fields, in order.
	names() []string
	// field and element return nil if there is none. An element is a list's item, or a map's value.
	field(name string) shape
	element() shape
}

func shapeAt(at shape, path fieldpath.Path) shape {
	for _, step := range path {
		if at == nil {
			break
		}
		if named := at.field(step.Key); named != nil && !step.IsIndex {
			at = named
		} else {
			at = at.element()
		}
	}
	return at
}

// structuralShape is a node of a CRD's schema.
type structuralShape struct {
	*structuralschema.Structural

	isResource bool
}

func (s structuralShape) typeName() string { return s.Type }

func (s structuralShape) names() []string {
	names := slices.Collect(maps.Keys(s.Properties))
	if s.isResource {
		names = append(names, "metadata")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s structuralShape) field(name string) shape {
	if s.isResource && name == "metadata" {
		return metadataShape
	}
	if property, found := s.Properties[name]; found {
		return structuralShape{&property, property.XEmbeddedResource}
	}
	return nil
}

func (s structuralShape) element() shape {
	element := s.Items
	if s.AdditionalProperties != nil {
		element = s.AdditionalProperties.Structural
	}
	if element == nil {
		return nil
	}
	return structuralShape{element, element.XEmbeddedResource}
}

// goShape is a type of Kubernetes' own API, and never a pointer.
type goShape struct{ reflect.Type }

var metadataShape = shapeOf(reflect.TypeFor[metav1.ObjectMeta]())

func shapeOf(t reflect.Type) goShape {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return goShape{t}
}

func (s goShape) isBytes() bool { return s.Kind() == reflect.Slice && s.Elem().Kind() == reflect.Uint8 }

func (s goShape) typeName() string {
	kind := s.Kind()
	switch {
	case reflect.PointerTo(s.Type).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return ""
	case kind == reflect.String || s.isBytes():
		return "string"
	case kind == reflect.Struct || kind == reflect.Map:
		return "object"
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Float64:
		return "number"
	}
	return "integer"
}

// jsonFields caches fieldpath.JSONFields by type.
var jsonFields sync.Map

func (s goShape) fields() map[string]reflect.Type {
	fields, known := jsonFields.Load(s.Type)
	if !known {
		fields, _ = jsonFields.LoadOrStore(s.Type, fieldpath.JSONFields(s.Type))
	}
	return fields.(map[string]reflect.Type)
}

func (s goShape) names() []string {
	if s.typeName() != "object" {
		return nil
	}
	return slices.Sorted(maps.Keys(s.fields()))
}

func (s goShape) field(name string) shape {
	if t := s.fields()[name]; t != nil && s.typeName() == "object" {
		return shapeOf(t)
	}
	return nil
}

func (s goShape) element() shape {
	if s.typeName() == "array" || s.Kind() == reflect.Map {
		return shapeOf(s.Elem())
	}
	return nil
}
