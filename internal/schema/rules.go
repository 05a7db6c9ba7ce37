package schema

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"upfront.dev/upfront/internal/fieldpath"
)

// MeetRule is the hint of a broken CEL rule.
const MeetRule = "correct it to meet this rule of its CRD"

// brokenRules runs the CRD's x-kubernetes-validations. The API server skips
// them beside some faults of the schema. Here only those that such a fault may mislead are left out.
func (s *Schema) brokenRules(
	ctx context.Context, content map[string]any, old *unstructured.Unstructured, known []Fault,
) (broken []Fault) {
	rules := s.rules()
	if rules == nil {
		return nil
	}
	var stored any
	if old != nil {
		stored = old.Object
		if status, found := old.Object["status"]; found && s.ownsStatus {
			content = maps.Clone(content)
			content["status"] = status
		}
	}
	if slices.ContainsFunc(known, func(f Fault) bool { return f.Mistyped }) {
		content = runtime.DeepCopyJSON(content)
		RemoveMistyped(content, known)
	}
	errs, _ := rules.Validate(ctx, nil, s.structural, content, stored, celconfig.RuntimeCELCostBudget)
	for _, err := range errs {
		var path fieldpath.Path
		if err.Field != "<nil>" {
			path = fieldpath.Parse(err.Field, content)
		}
		misleads := func(f Fault) bool {
			repeats := len(f.Path) == len(path)+1 && f.Value != nil && strings.HasPrefix(err.Detail, f.Path[len(path)].Key+" ")
			return f.Path.HasPrefix(path) && (f.Mistyped || repeats || strings.Contains(err.Detail, "evaluating rule"))
		}
		if slices.ContainsFunc(known, misleads) || (s.ownsStatus && path.HasPrefix(fieldpath.New("status"))) {
			continue
		}
		fault := Fault{Finding: schemaError(path, err.Detail, MeetRule)}
		fault.Value, _ = path.Lookup(content)
		broken = append(broken, fault)
	}
	return broken
}

// RemoveMistyped lets rules judge the rest of an object that has values of the wrong type.
func RemoveMistyped(content map[string]any, faults []Fault) {
	for _, fault := range faults {
		if !fault.Mistyped {
			continue
		}
		path := fault.Removed()
		parent, _ := path[:len(path)-1].Lookup(content)
		if object, ok := parent.(map[string]any); ok {
			delete(object, path[len(path)-1].Key)
		}
	}
}

// Removed is the mistyped field or, since removing an item would move the others, its list.
func (f Fault) Removed() fieldpath.Path {
	path := f.Path
	for len(path) > 1 && path[len(path)-1].IsIndex {
		path = path[:len(path)-1]
	}
	return path
}
