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
func setEnforcedDefaults(
	ctx context.Context, request *Request, object *unstructured.Unstructured,
) (patch []jsonpatch.Operation, ignored finding.List, _ error) {
	for _, guard := range request.Guards {
		if !guard.Mode.Enforces() || guard.Match.PodTemplate || !guard.Rules.HasDefaults() {
			continue
		}
		ctx, cancel := guard.Mode.withTimeout(ctx)
		operations, warnings, err := guard.setDefaults(ctx, request, object)
		cancel()
		if err != nil {
			return nil, nil, guard.failed(request, err)
		}
		for _, operation := range operations {
			request.Trace.Note(guard, "default: "+operation.Path)
		}
		patch = append(patch, operations...)
		ignored = append(ignored, warnings...)
	}
	return patch, ignored, nil
}

// WithDefaults returns object with the guard's defaults. It is a copy if the guard has any, and nil if they fail.
func (g *Guard) WithDefaults(
	ctx context.Context, request *Request, object *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	if !g.Rules.HasDefaults() {
		return object, nil
	}
	object = object.DeepCopy()
	if _, _, err := g.setDefaults(ctx, request, object); err != nil {
		return nil, err
	}
	return object, nil
}

// setDefaults adds the guard's defaults to object, and returns the same change as a patch.
// It warns of those that would extend a list.
func (g *Guard) setDefaults(
	ctx context.Context, request *Request, object *unstructured.Unstructured,
) (patch []jsonpatch.Operation, ignored finding.List, _ error) {
	defer metrics.ObserveStep(g.Match.Kind.Kind, "defaults", time.Now())
	input := engine.Review{Object: object.Object, DryRun: request.DryRun, User: request.User}
	if request.OldObject != nil {
		input.OldObject = request.OldObject.Object
	}
	defaults, err := g.Rules.Defaults(ctx, input)
	if err != nil {
		return nil, nil, fmt.Errorf("evaluating defaults: %w", err)
	}
	reserved := reservedAnnotations(object)
	for _, d := range defaults {
		if _, present := d.Path.Lookup(object.Object); !present && len(d.Path) > 0 && d.Path[len(d.Path)-1].IsIndex {
			ignored = append(ignored, finding.Finding{
				Rule: finding.RuleDefaultIgnored, Severity: finding.Warning, Path: d.Path,
				Message: fmt.Sprintf("Policy %q has a default for this, but no default adds an item to a list", g.Name),
				Hint:    "tell its author",
			})
		} else {
			patch = append(patch, fill(object.Object, d.Path, d.Value)...)
		}
	}
	if reservedAnnotations(object) != reserved {
		// They soften built-in rules, and admit stored objects.
		return nil, nil, errors.New("a default may not set an annotation under upfront.dev/")
	}
	return patch, ignored, nil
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
