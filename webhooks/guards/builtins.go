package guards

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"upfront.dev/upfront/config"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Builtin is a guard that comes with upfront.
type Builtin struct {
	Kind schema.GroupVersionKind
	// Plural is the resource of a built-in kind.
	Plural string
	// Webhook is the validating one that runs it, which tells a built-in kind from one of the catalog.
	Webhook pipeline.Webhook
	// Guard compiles it when it is first called, so that checking a file pays only for its kinds.
	Guard func() (*pipeline.Guard, error)
}

// NewBuiltin returns the guard that load makes, of a kind that the chart's webhook is called for.
func NewBuiltin(kind schema.GroupVersionKind, load func() (*pipeline.Guard, error)) Builtin {
	return Builtin{Kind: kind, Webhook: pipeline.WebhookValidate, Guard: sync.OnceValues(load)}
}

// NewBuiltinGuard returns what all built-in guards have in common.
func NewBuiltinGuard(kind schema.GroupVersionKind, policy *engine.Policy) *pipeline.Guard {
	return &pipeline.Guard{
		Name:    kind.Kind,
		Match:   pipeline.Match{Kind: kind, SpecOnly: true},
		Rules:   pipeline.Rego(policy),
		Mode:    pipeline.Mode{Webhook: pipeline.WebhookValidate},
		Waivers: []pipeline.Step{pipeline.WhileDeleting, pipeline.Ratchet, pipeline.Exceptions},
	}
}

// ChartSchema reads a CRD that the chart ships when the first object of its kind comes, since most clusters never see one.
func ChartSchema(kind schema.GroupVersionKind, plural string, policy *engine.Policy) func() *crdschema.Schema {
	return sync.OnceValue(func() *crdschema.Schema {
		// The rules come next, and take as long to load.
		go engine.Preload(policy)
		// The CRD is part of the binary, and the tests load each.
		crd, err := config.CRD(kind.Group, plural)
		utilruntime.Must(err)
		loaded, err := crdschema.New(crd, kind.Version)
		utilruntime.Must(err)
		return loaded
	})
}

// KindFolder is the folder of policies/ that has the rules of a built-in kind.
func KindFolder(kind string) string { return "kinds/" + strings.ToLower(kind) }
