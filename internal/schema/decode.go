package schema

import (
	"maps"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
)

// Decode changes object as the API server does before admission: it drops unknown
// fields and nulls, and fills the schema's defaults.
func (s *Schema) Decode(object *unstructured.Unstructured) {
	s.prune(object.Object, true)
	s.Default(object.Object)
	if !s.namespaced {
		object.SetNamespace("")
	}
}

// Repair takes out of a resource the unknown fields, and the metadata that is mistyped. Validate tells of other types.
func (s *Schema) Repair(content map[string]any) *Repair {
	r := &Repair{root: structuralShape{s.structural, true}, content: content}
	r.mend(func() (unknown []fieldpath.Path) {
		for _, resource := range resourcesIn(nil, content, r.root) {
			unknown = append(unknown, r.scanMetadata(resource)...)
		}
		return append(unknown, s.unknownIn(content, true)...)
	})
	return r
}

// resourcesIn returns the paths of a resource and of those that it embeds.
func resourcesIn(path fieldpath.Path, value any, at shape) (found []fieldpath.Path) {
	node, isStructural := at.(structuralShape)
	if !isStructural {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		if node.isResource {
			found = append(found, slices.Clone(path))
		}
		for name, field := range value {
			if !isScalar(field) {
				found = append(found, resourcesIn(path.Child(name), field, shapeAt(at, fieldpath.New(name)))...)
			}
		}
	case []any:
		for i, item := range value {
			found = append(found, resourcesIn(path.At(i), item, at.element())...)
		}
	}
	return found
}

func (s *Schema) prune(value any, isResource bool) []string {
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknown := pruning.PruneWithOptions(value, s.structural, isResource, options)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, s.structural)
	return unknown
}

// unknownIn returns the fields that pruning would take. Its own list is text, in which an odd key cannot be found.
func (s *Schema) unknownIn(value any, isResource bool) []fieldpath.Path {
	pruned := runtime.DeepCopyJSONValue(value)
	pruning.Prune(pruned, s.structural, isResource)
	return removed(nil, value, pruned)
}

func removed(path fieldpath.Path, before, after any) (paths []fieldpath.Path) {
	switch before := before.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if kept, isKept := after.(map[string]any)[name]; !isKept {
				paths = append(paths, path.Child(name))
			} else if !isScalar(kept) {
				paths = append(paths, removed(path.Child(name), before[name], kept)...)
			}
		}
	case []any:
		for i, item := range before {
			paths = append(paths, removed(path.At(i), item, after.([]any)[i])...)
		}
	}
	return paths
}
