package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
)

// Decode changes object as the API server does before admission: it drops unknown
// fields and nulls, and fills the schema's defaults. It returns the unknown fields.
func (s *Schema) Decode(object *unstructured.Unstructured) finding.List {
	authored := runtime.DeepCopyJSON(object.Object)
	unknown := s.prune(object.Object, true)
	s.Default(object.Object)
	if !s.namespaced {
		object.SetNamespace("")
	}
	var findings finding.List
	for _, text := range unknown {
		findings = append(findings, s.unknownAt(fieldpath.Parse(text, authored)))
	}
	return findings
}

func (s *Schema) prune(value any, isResource bool) []string {
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknown := pruning.PruneWithOptions(value, s.structural, isResource, options)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, s.structural)
	return unknown
}

func (s *Schema) unknownAt(path fieldpath.Path) finding.Finding {
	return unknownField(path, s.fieldsAt(path[:max(len(path)-1, 0)]))
}

func (s *Schema) fieldsAt(path fieldpath.Path) []string {
	node := s.structural
	for _, step := range path {
		property, named := node.Properties[step.Key]
		switch {
		case step.IsIndex:
			node = node.Items
		case named:
			node = &property
		case node.AdditionalProperties != nil:
			node = node.AdditionalProperties.Structural
		default:
			return nil
		}
		if node == nil {
			return nil
		}
	}
	return slices.Collect(maps.Keys(node.Properties))
}

func unknownField(path fieldpath.Path, known []string) finding.Finding {
	hint := "remove it, or check its indentation"
	if len(path) > 0 {
		hint = suggest.Hint(path[len(path)-1].Key, known, hint)
	}
	return schemaError(path, "unknown field", hint)
}

func schemaError(path fieldpath.Path, message, hint string) finding.Finding {
	return finding.Finding{Rule: finding.RuleSchema, Severity: finding.Error, Path: path, Message: message, Hint: hint}
}

// authoredMetadata holds the fields of metadata that people write, with their types.
var authoredMetadata = map[string]string{
	"name": "string", "generateName": "string", "namespace": "string",
	"labels": "object", "annotations": "object", "finalizers": "array", "ownerReferences": "array",
}

// DecodeMetadata leaves an object of any kind with metadata that Kubernetes can
// read. It returns the unknown and the mistyped fields that it dropped.
func DecodeMetadata(object *unstructured.Unstructured) finding.List {
	root := fieldpath.New("metadata")
	var findings finding.List
	metadata, isObject := object.Object["metadata"].(map[string]any)
	if !isObject {
		if value := object.Object["metadata"]; value != nil {
			findings = append(findings, mistyped(root, "object", value))
		}
		object.Object["metadata"] = map[string]any{}
	}
	for _, name := range []string{"labels", "annotations"} {
		entries, _ := metadata[name].(map[string]any)
		for key, value := range entries {
			if _, isText := value.(string); isText {
				continue
			}
			delete(entries, key)
			if value != nil {
				findings = append(findings, mistyped(root.Child(name).Child(key), "string", value))
			}
		}
	}
	for name, value := range metadata {
		if value == nil {
			delete(metadata, name)
		} else if faults := metadataField(root.Child(name), value); len(faults) > 0 {
			findings = append(findings, faults...)
			delete(metadata, name)
		}
	}
	return findings
}

func metadataField(path fieldpath.Path, value any) finding.List {
	name := path[len(path)-1].Key
	if _, isText := value.(string); isText && authoredMetadata[name] == "string" {
		return nil
	}
	field := map[string]any{name: value}
	data, _ := json.Marshal(field) // It came from JSON.
	unknown, err := kjson.UnmarshalStrict(data, &metav1.ObjectMeta{}, kjson.DisallowUnknownFields)
	if err != nil {
		if _, isList := value.([]any); authoredMetadata[name] != "" && (!isList || authoredMetadata[name] != "array") {
			return finding.List{mistyped(path, authoredMetadata[name], value)}
		}
		return finding.List{schemaError(path, "holds a value of the wrong type or format", "correct the value")}
	}
	var findings finding.List
	for _, err := range unknown {
		if located, ok := err.(kjson.FieldError); ok { //nolint:errorlint // UnmarshalStrict does not wrap them.
			at := slices.Concat(path[:1], fieldpath.Parse(located.FieldPath(), field))
			findings = append(findings, unknownField(at, slices.Collect(maps.Keys(authoredMetadata))))
		}
	}
	return findings
}

func mistyped(path fieldpath.Path, want string, value any) finding.Finding {
	return schemaError(path, fmt.Sprintf("must be of type %s, not %s", want, typeOf(value)), typeHint(want, value))
}
