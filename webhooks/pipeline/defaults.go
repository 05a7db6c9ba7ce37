package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/policies/engine"
)

// setEnforcedDefaults is setDefaults for each guard that enforces. The first to set a field wins.
func setEnforcedDefaults(ctx context.Context, request Request, object *unstructured.Unstructured) (patch []jsonpatch.Operation, ignored finding.List, _ error) {
	for _, guard := range request.Guards {
		if guard.Action != Enforce || guard.OfPods || !guard.Rules.HasDefaults() {
			continue
		}
		ctx, cancel := guard.withTimeout(ctx)
		operations, warnings, err := setDefaults(ctx, request, guard, object)
		if cancel(); err != nil {
			return nil, nil, guard.failed(request, err)
		}
		for _, operation := range operations {
			request.Trace.note(guard, "default: %s", operation.Path)
		}
		patch, ignored = append(patch, operations...), append(ignored, warnings...)
	}
	return patch, ignored, nil
}

// withDefaults is setDefaults on a copy, if one is needed.
func withDefaults(ctx context.Context, request Request, guard *Guard, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if !guard.Rules.HasDefaults() {
		return object, nil
	}
	object = object.DeepCopy()
	_, _, err := setDefaults(ctx, request, guard, object)
	return object, err
}

// setDefaults adds a guard's defaults to object, and returns the same change as a patch. It warns of those that would extend a list.
func setDefaults(
	ctx context.Context, request Request, guard *Guard, object *unstructured.Unstructured,
) (patch []jsonpatch.Operation, ignored finding.List, _ error) {
	if !guard.Rules.HasDefaults() {
		return nil, nil, nil
	}
	defer metrics.ObserveStep(guard.Match.Kind.Kind, "defaults", time.Now())
	input := engine.Review{Object: object.Object, DryRun: request.DryRun, User: request.User}
	if request.OldObject != nil {
		input.OldObject = request.OldObject.Object
	}
	defaults, err := guard.Rules.Defaults(ctx, input)
	if err != nil {
		return nil, nil, fmt.Errorf("evaluating defaults: %w", err)
	}
	reserved := reservedAnnotations(object)
	for _, d := range defaults {
		if _, present := d.Path.Lookup(object.Object); !present && len(d.Path) > 0 && d.Path[len(d.Path)-1].IsIndex {
			ignored = append(ignored, finding.Finding{
				Rule: finding.RuleDefaultIgnored, Severity: finding.Warning, Path: d.Path,
				Message: fmt.Sprintf("Policy %q has a default for this, but no default adds an item to a list", guard.Name), Hint: "tell its author",
			})
		} else if value, settable := guard.settable(request.OldObject, d); settable {
			patch = append(patch, fill(object.Object, d.Path, value)...)
		}
	}
	if reservedAnnotations(object) != reserved {
		// They soften built-in rules, and vouch for stored objects.
		return nil, nil, errors.New("a default may not set an annotation under upfront.dev/")
	}
	return patch, ignored, nil
}

// settable returns what a default may set. In a field that cannot change that is only what the stored object has there.
func (g *Guard) settable(old *unstructured.Unstructured, d engine.FieldDefault) (value any, ok bool) {
	if old == nil || !slices.ContainsFunc(g.Frozen, func(frozen fieldpath.Path) bool { return d.Path.HasPrefix(frozen) || frozen.HasPrefix(d.Path) }) {
		return d.Value, true
	}
	fields, isObject := d.Value.(map[string]any)
	if !isObject {
		return d.Path.Lookup(old.Object)
	}
	kept := map[string]any{}
	for name, part := range fields {
		if value, ok := g.settable(old, engine.FieldDefault{Path: d.Path.Child(name), Value: part}); ok {
			kept[name] = value
		}
	}
	return kept, len(kept) > 0
}

func reservedAnnotations(object *unstructured.Unstructured) (count int) {
	value, _ := fieldpath.New("metadata", "annotations").Lookup(object.Object)
	annotations, _ := value.(map[string]any)
	for key := range annotations {
		if strings.HasPrefix(key, "upfront.dev/") {
			count++
		}
	}
	return count
}

// fill sets what is absent at path. It never replaces a value, not even null,
// and never extends a list, so a second pass has nothing to do.
func fill(content map[string]any, path fieldpath.Path, value any) []jsonpatch.Operation {
	existing := path.Existing(content)
	node, _ := existing.Lookup(content)
	parent, isObject := node.(map[string]any)
	if !isObject || value == nil {
		return nil
	}
	absent := path[len(existing):]
	if len(absent) == 0 {
		fields, _ := value.(map[string]any)
		var patch []jsonpatch.Operation
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			patch = append(patch, fill(content, path.Child(name), fields[name])...)
		}
		return patch
	}
	if slices.ContainsFunc(absent, func(step fieldpath.Step) bool { return step.IsIndex }) {
		return nil
	}
	for _, step := range slices.Backward(absent[1:]) {
		value = map[string]any{step.Key: value}
	}
	parent[absent[0].Key] = runtime.DeepCopyJSONValue(value)
	return []jsonpatch.Operation{jsonpatch.NewOperation("add", path[:len(existing)+1].Pointer(), value)}
}
