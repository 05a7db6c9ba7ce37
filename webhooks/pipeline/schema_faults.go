package pipeline

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/schema"
)

// checkSchema finds nothing without a guard that defines the kind.
func checkSchema(definer *Guard, object *unstructured.Unstructured) []schema.Fault {
	if definer == nil {
		return nil
	}
	defer metrics.ObserveStep(definer.Match.Kind.Kind, "schema", time.Now())
	return definer.CRD.Schema().Validate(object)
}

// removeMistyped lets the rules judge the rest of an object that has values of the wrong type.
func removeMistyped(content map[string]any, faults []schema.Fault) {
	for _, fault := range faults {
		if !fault.Mistyped {
			continue
		}
		path := removedFor(fault)
		parent, _ := path[:len(path)-1].Lookup(content)
		if object, ok := parent.(map[string]any); ok {
			delete(object, path[len(path)-1].Key)
		}
	}
}

// removedFor is the mistyped field or, since removing an item would move the others, its list.
func removedFor(fault schema.Fault) fieldpath.Path {
	path := fault.Path
	for len(path) > 1 && path[len(path)-1].IsIndex {
		path = path[:len(path)-1]
	}
	return path
}

// withoutRemoved drops what rules say of values that they never saw, or of a map that is empty without them.
func withoutRemoved(findings finding.List, faults []schema.Fault) finding.List {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(faults, func(fault schema.Fault) bool {
			removed := removedFor(fault)
			left, isObject := f.Value.(map[string]any)
			emptied := isObject && len(left) == 0 && removed.HasPrefix(f.Path)
			return fault.Mistyped && (f.Path.HasPrefix(removed) || emptied)
		})
	})
}

// withSchemaFaults adds the faults that no rule has told, in its more helpful words.
func withSchemaFaults(findings finding.List, faults []schema.Fault) finding.List {
	ofRules := findings
	for _, fault := range faults {
		told := slices.ContainsFunc(ofRules, func(f finding.Finding) bool {
			return f.Severity == finding.Error && slices.Equal(f.Path, fault.Path)
		})
		if !told {
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}
