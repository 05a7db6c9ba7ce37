package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
)

// TypeLacks is Schema.Lacks for one of Kubernetes' own kinds, of which the Go type is all that is known offline.
func TypeLacks(object runtime.Object, pattern fieldpath.Pattern) *Gap {
	at := reflect.TypeOf(object)
	for i, step := range pattern {
		for at.Kind() == reflect.Pointer {
			at = at.Elem()
		}
		_, ownEncoding := reflect.PointerTo(at).MethodByName("UnmarshalJSON")
		switch fields := jsonFields(at); {
		case ownEncoding || step == fieldpath.AnyDepth || (step == fieldpath.AnyValue && at.Kind() != reflect.Map):
			return nil
		case at.Kind() == reflect.Map || (at.Kind() == reflect.Slice && step == fieldpath.AnyItem):
			at = at.Elem()
		case at.Kind() == reflect.Slice:
			return &Gap{i, []string{fieldpath.AnyItem}}
		case fields[step] == nil:
			return &Gap{i, slices.Sorted(maps.Keys(fields))}
		default:
			at = fields[step]
		}
	}
	return nil
}

func jsonFields(of reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for i := 0; of.Kind() == reflect.Struct && i < of.NumField(); i++ {
		field := of.Field(i)
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(fields, jsonFields(field.Type))
		}
	}
	return fields
}
