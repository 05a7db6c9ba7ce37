package property_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/cmd/upfront/builtin"
)

type kind struct {
	schema.GroupVersionKind
	traits
}

// traits are what the test cannot tell from a kind's grammar.
type traits struct {
	namespace string
	// clusterWide are the resources outside the namespace that this kind alone writes.
	clusterWide []string
	// mistake edits a spec so that its pods get m. It is nil for a kind that makes no children.
	mistake func(spec map[string]any, m mistake) error
}

var traitsOf = map[string]traits{
	"GreptimeDBStandalone": {namespace: "databases", mistake: mistakeAt("base.nodeSelector", "base.annotations")},
	"LMCacheEngine":        {namespace: "engines", mistake: mistakeAt("nodeSelector", "podAnnotations")},
	"WorkloadMonitor":      {namespace: "monitors"},
	"Persistence": {
		namespace: "instances", clusterWide: []string{"nodes"},
		mistake: mistakeAt("statefulSet.spec.template.spec.nodeSelector", "statefulSet.spec.template.metadata.annotations"),
	},
	"ServicePackage": {
		namespace: "kappital-system", clusterWide: []string{
			"customresourcedefinitions", "clusterroles", "clusterrolebindings",
		},
		mistake: mistakeInPayload,
	},
}

// kinds fails for a built-in kind that has no traits yet.
func kinds(t *testing.T) []kind {
	t.Helper()
	var all []kind
	for _, k := range builtin.Kinds {
		known, found := traitsOf[k.Name()]
		if !found {
			t.Fatalf("%s needs an entry in traitsOf, and a grammar in testdata", k.Name())
		}
		all = append(all, kind{k.GroupVersionKind(), known})
	}
	return all
}

func (k kind) empty() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GroupVersionKind)
	return object
}
