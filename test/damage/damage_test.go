// Package damage_test drops, nulls and mistypes each field of each sample in turn.
package damage_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/test/samples"
)

const pod = "spec.statefulSet.spec.template.spec"

// planted holds faults that only a rule finds. Each must be reported whatever happens to another field.
var planted = map[string]map[string]any{
	"GreptimeDBStandalone": {
		"spec.config": "[http]\ntimeout = 30", "spec.base.main.resources.requests.cpu": "-1",
		"spec.wal.raftEngine.fs.storageSize": "much", "spec.objectStorage.s3.secretName": "No Name",
	},
	"LMCacheEngine": {
		"spec.l2Backend.resp.host": "redis://valkey", "spec.coordinator.url": "ftp://coordinator",
		"spec.prometheus.serviceMonitor.labels.release": "no value",
	},
	"WorkloadMonitor": {"spec.selector.app": "a,b", "spec.minReplicas": int64(-1)},
	"Persistence": {
		"spec.nodeSelectorTerms[0].matchExpressions[0].key": "no key", pod + ".containers[0].name": "No Name",
		pod + ".containers[0].volumeMounts[0].name":                   "absent",
		"spec.statefulSet.spec.volumeClaimTemplates[0].metadata.name": "No Name",
	},
	"ServicePackage": {"spec.resources": "not base64"},
}

var plantedInPayload = map[string]any{
	"customResourceDefinitions[0]": "{", "permissions[0].serviceAccountName": "No Name",
	"workload.deployments[0].name": "No Name", "workload.daemonSets[0].spec.template.spec.containers[0].name": "No Name",
}

// dependsOn names, for a planted fault, the other field without which it is not judged.
var dependsOn = map[string]string{
	"spec.prometheus.serviceMonitor.labels.release": "spec.prometheus.serviceMonitor.enabled",
	// Rules look into a workload only once all of it has the right types.
	"workload.daemonSets[0].spec.template.spec.containers[0].name": "workload.daemonSets[0]",
}

type dropped struct{}

// damages returns what may stand in place of value. All but the first two are of a wrong type.
func damages(value any) []any {
	switch value.(type) {
	case map[string]any:
		return []any{dropped{}, nil, "text", []any{true}}
	case []any, bool:
		return []any{dropped{}, nil, "text", map[string]any{"a": true}}
	}
	return []any{dropped{}, nil, true, []any{"text"}}
}

func set(tree any, path fieldpath.Path, value any) {
	last, above := path[len(path)-1], path[:len(path)-1]
	parent, _ := above.Lookup(tree)
	drop := value == (dropped{})
	switch {
	case last.IsIndex && drop:
		set(tree, above, slices.Delete(parent.([]any), last.Index, last.Index+1))
	case last.IsIndex:
		parent.([]any)[last.Index] = value
	case drop:
		delete(parent.(map[string]any), last.Key)
	default:
		parent.(map[string]any)[last.Key] = value
	}
}

func walk(path fieldpath.Path, value any, visit func(fieldpath.Path, any)) {
	if len(path) > 0 {
		visit(path, value)
	}
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			walk(path.Child(key), item, visit)
		}
	case []any:
		for i, item := range node {
			walk(path.At(i), item, visit)
		}
	}
}

// target is the tree to damage: the object, or a document in it.
type target struct {
	kind    string
	root    fieldpath.Path
	planted map[string]any
	edit    func(object *unstructured.Unstructured, change func(tree map[string]any))
	place   func(finding.Finding) fieldpath.Path
}

func TestDamagedSamples(t *testing.T) {
	for _, kind := range builtin.Kinds {
		t.Run(kind.Name(), target{
			kind: kind.Name(), root: fieldpath.New("spec"), planted: planted[kind.Name()],
			edit:  func(object *unstructured.Unstructured, change func(map[string]any)) { change(object.Object) },
			place: func(f finding.Finding) fieldpath.Path { return f.Path },
		}.run)
	}
	t.Run("payload", target{
		kind: "ServicePackage", planted: plantedInPayload,
		edit: func(object *unstructured.Unstructured, change func(map[string]any)) {
			samples.EditPayload(t, object, change)
		},
		place: func(f finding.Finding) fieldpath.Path { return f.Key },
	}.run)
}

func (x target) run(t *testing.T) {
	t.Parallel()
	g, judge := NewWithT(t), samples.NewJudge(t, x.kind)
	sample, _ := samples.Load(t, x.kind, "default")
	faulty := sample.DeepCopy()
	x.edit(faulty, func(tree map[string]any) {
		for path, value := range x.planted {
			set(tree, fieldpath.Parse(path, tree), value)
		}
	})
	errorsOf := func(object, old *unstructured.Unstructured, what string) finding.List {
		findings, err := judge.Verdict(t.Context(), object, old)
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
		return findings.Only(finding.Error)
	}
	names := func(findings finding.List, path fieldpath.Path) bool {
		return slices.ContainsFunc(findings, func(f finding.Finding) bool { return x.place(f).HasPrefix(path) })
	}
	g.Expect(errorsOf(sample, nil, "the sample")).To(BeEmpty())
	g.Expect(x.planted).NotTo(BeEmpty())

	try := func(path fieldpath.Path, damage any, mistyped bool) {
		what := path.String() + " = " + describe(damage)
		damaged := func(object *unstructured.Unstructured) *unstructured.Unstructured {
			object = object.DeepCopy()
			x.edit(object, func(tree map[string]any) { set(tree, path, damage) })
			judge.Guard.CRD.Schema().Decode(object)
			return object
		}
		alone := damaged(sample)
		if found := errorsOf(alone, sample, what+", as an update"); mistyped && !names(found, path) {
			t.Errorf("%s is not named in %v", what, found)
		}
		errorsOf(faulty, alone, what+", in the stored object")
		found := errorsOf(damaged(faulty), nil, what)
		for text := range x.planted {
			if other, depends := dependsOn[text]; depends && path.HasPrefix(fieldpath.Parse(other, nil)) {
				continue
			}
			if fault := fieldpath.Parse(text, nil); !fault.HasPrefix(path) && !names(found, fault) {
				t.Errorf("%s hides the fault in %s: %v", what, text, found)
			}
		}
	}
	x.edit(sample.DeepCopy(), func(tree map[string]any) {
		root, _ := x.root.Lookup(tree)
		walk(x.root, root, func(path fieldpath.Path, value any) {
			for i, damage := range damages(value) {
				try(path, damage, i >= 2)
			}
		})
	})
}

func describe(damage any) string {
	if damage == (dropped{}) {
		return "(dropped)"
	}
	return fmt.Sprint(damage)
}
