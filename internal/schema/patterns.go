package schema

import (
	"maps"
	"reflect"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
)

// Gap is the step at which a pattern leaves a schema.
type Gap struct {
	Step int
	// Choices are the steps that the schema has there.
	Choices []string
}

// Lacks returns where no object of the schema can match pattern, or nil if some can.
func (s *Schema) Lacks(pattern fieldpath.Pattern) *Gap {
	if len(pattern) == 0 || slices.Contains([]string{"apiVersion", "kind", "metadata"}, pattern[0]) {
		return nil
	}
	nodes := []*structuralschema.Structural{s.structural}
	for i, step := range pattern {
		// After **, a node that takes any field counts only if it is the only one.
		mayBeOpen := i == 0 || pattern[i-1] != fieldpath.AnyDepth || len(nodes) == 1
		var next []*structuralschema.Structural
		var choices []string
		for _, node := range nodes {
			if _, named := node.Properties[step]; node.XPreserveUnknownFields && !named && mayBeOpen {
				return nil
			}
			next = append(next, below(node, step)...)
			choices = slices.AppendSeq(choices, maps.Keys(node.Properties))
			if node.Items != nil {
				choices = append(choices, fieldpath.AnyItem)
			}
		}
		nodes = next
		if len(nodes) == 0 {
			slices.Sort(choices)
			return &Gap{i, slices.Compact(choices)}
		}
	}
	return nil
}

func below(node *structuralschema.Structural, step string) (nodes []*structuralschema.Structural) {
	if step == fieldpath.AnyDepth {
		nodes = append(nodes, node)
		for _, part := range slices.Concat(below(node, fieldpath.AnyItem), below(node, fieldpath.AnyValue)) {
			nodes = append(nodes, below(part, step)...)
		}
		return nodes
	}
	if step == fieldpath.AnyItem {
		if node.Items != nil {
			nodes = append(nodes, node.Items)
		}
		return nodes
	}
	for name, property := range node.Properties {
		if step == name || step == fieldpath.AnyValue {
			nodes = append(nodes, &property)
		}
	}
	if values := node.AdditionalProperties; values != nil && values.Structural != nil {
		nodes = append(nodes, values.Structural)
	}
	return nodes
}

// TypeLacks is Schema.Lacks for one of Kubernetes' own kinds, of which the Go type is all that is known offline.
func TypeLacks(object runtime.Object, pattern fieldpath.Pattern) *Gap {
	at := reflect.TypeOf(object)
	for i, step := range pattern {
		for at.Kind() == reflect.Pointer {
			at = at.Elem()
		}
		_, ownEncoding := reflect.PointerTo(at).MethodByName("UnmarshalJSON")
		fields := fieldpath.JSONFields(at)
		switch {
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
