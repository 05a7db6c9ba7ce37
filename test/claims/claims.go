// Package claims is a made-up kind whose policy reads all its siblings, for tests of such lists.
package claims

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

const policy = `package claim

needs.objects.siblings := {"path": ["spec", "host"], "apiVersion": "example.com/v1", "kind": "Claim"}

deny["host-taken"] contains {"path": ["spec", "host"], "message": "is taken"} if {
	some other in input.facts.objects.siblings.items
	other.metadata.name != input.object.metadata.name
	other.spec.host == input.object.spec.host
}

deny["broken"] contains {"path": ["spec", "broken"], "message": "is set"} if input.object.spec.broken

needs.access.nodes := {"path": ["spec", "nodes"], "verb": "delete", "resource": "nodes"} if input.object.spec.nodes

deny["access"] contains {"path": ["spec", "nodes"], "message": "is not allowed"} if {
	input.facts.access.nodes.allowed == false
}
`

// Claim is the manifest of a claim on a host. More of its spec may be appended.
func Claim(name, host string) string {
	return fmt.Sprintf("apiVersion: example.com/v1\nkind: Claim\nmetadata: {name: %s}\nspec:\n  host: %s\n", name, host)
}

// Guards judges Claims.
func Guards(tb testing.TB) *guards.Set {
	tb.Helper()
	modules := map[string]string{"claim.rego": policy}
	compiled, err := engine.Compile(engine.Source{Package: "claim", Modules: modules, Data: map[string]any{}})
	if err != nil {
		tb.Fatal(err)
	}
	kind := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Claim"}
	guard := &pipeline.Guard{Name: kind.Kind, Match: pipeline.Match{Kind: kind}, Rules: pipeline.Rego(compiled)}
	builtin := guards.Builtin{Kind: kind, Guard: func() (*pipeline.Guard, error) { return guard, nil }}
	return guards.New([]guards.Builtin{builtin}, nil, nil)
}
