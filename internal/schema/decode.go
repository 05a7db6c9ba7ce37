package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
	return finding.NewError(finding.RuleSchema, path, message, hint)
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

var (
	// The validator starts its details with the field, which a finding has already.
	fieldPrefix = regexp.MustCompile(`(?s)^.* in body `)
	wrongType   = regexp.MustCompile(`^must be of type ([^:]+):`)
	unquotable  = regexp.MustCompile(`^(?i:true|false|-?[0-9]+(\.[0-9]+)?)$`)
	outOfRange  = regexp.MustCompile(`value must be of type \S+ (?:with format (\S+)|\(default format\)) in (.+)$`)
)

func pathInDetail(detail string, content any) fieldpath.Path {
	if match := outOfRange.FindStringSubmatch(detail); match != nil {
		return fieldpath.Parse(match[2], content)
	}
	return nil
}

func describe(err *field.Error, value any, show func(any) string) (message, hint string) {
	detail := finding.WithoutPattern(fieldPrefix.ReplaceAllString(err.Detail, ""))
	if match := wrongType.FindStringSubmatch(detail); match != nil {
		if match[1] == "date-time" {
			return strings.TrimSpace(show(value) + " is not an RFC 3339 time"), `write it like "2030-01-31T00:00:00Z"`
		}
		want := strings.ReplaceAll(match[1], ",", " or ")
		return fmt.Sprintf("must be of type %s, not %s", want, typeOf(value)), typeHint(match[1], value)
	}
	if match := outOfRange.FindStringSubmatch(detail); match != nil {
		return "must be a whole number that fits " + match[1], "correct the number"
	}
	switch err.Type { //nolint:exhaustive // The rest share one wording.
	case field.ErrorTypeRequired:
		return "is required", "add it"
	case field.ErrorTypeNotSupported:
		hint = "use one of " + strings.TrimPrefix(detail, "supported values: ")
		return strings.TrimSpace(show(value) + " is not supported"), hint
	case field.ErrorTypeDuplicate:
		return "repeats an earlier entry", "remove or rename one of them"
	}
	if strings.HasPrefix(detail, "should ") {
		return strings.TrimSpace(show(value) + " must " + strings.TrimPrefix(detail, "should ")), "correct the value"
	}
	if text, isText := err.BadValue.(string); isText && text != "" && show(text) != "" {
		detail = show(text) + ": " + detail
	}
	return detail, "correct the value"
}

// shown quotes only short scalars, never a block of config.
func shown(value any) string {
	switch scalar := value.(type) {
	case string:
		if len(scalar) <= 80 && !strings.Contains(scalar, "\n") {
			return fmt.Sprintf("%q", scalar)
		}
	case int64, float64, bool:
		return fmt.Sprint(scalar)
	}
	return "the value"
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "a string"
	case int64:
		return "an integer"
	case float64:
		return "a number"
	case bool:
		return "a boolean"
	}
	return "null"
}

func typeHint(want string, value any) string {
	switch value := value.(type) {
	case int64, float64, bool:
		if strings.Contains(want, "string") {
			return "put it in quotes"
		}
	case string:
		if (want == "integer" || want == "number" || want == "boolean") && unquotable.MatchString(value) {
			return "write it without quotes"
		}
	}
	return "correct the value"
}
