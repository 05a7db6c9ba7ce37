package pipeline

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/keyring"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/webhooks/facts"
)

// Guard is one policy for one kind. A kind has at most one built-in guard, and any number of others.
type Guard struct {
	// Name is that of the user's Policy or of the built-in kind, or is catalog/ENTRY.
	Name  string
	Match Match
	Rules Rules
	Mode  Mode
	// Waivers run in order if the rules refuse. Each may turn errors into warnings.
	Waivers []Step
	// Effects are the admin's choices for single rules of the catalog.
	Effects map[string]Effect

	// CRD is set if upfront answers for the kind's schema.
	CRD *CRD
	// Hooks let a kind's own package do what no rule can.
	Hooks Hooks
}

// Step is one part of a guard's work on an object.
type Step func(context.Context, *Judgment) error

// Hooks are all optional.
type Hooks struct {
	// Prepare replaces the objects that the rules see. It sets Judgment.Object to nil if there is nothing to judge.
	Prepare Step
	// Inspect adds findings to those of the rules, such as of Rego that does not compile.
	Inspect func(context.Context, *unstructured.Unstructured, facts.Source) finding.List
	// Except follows the waivers, and applies the exceptions. By default those that name the object count.
	Except Step
	// Conclude comes last.
	Conclude Step
	// Rehearse follows all guards, given a cluster. It adds its findings with Judgment.AddRehearsed.
	Rehearse Step
}

// CRD is what upfront knows of a kind beyond its rules.
type CRD struct {
	Schema func() *crdschema.Schema
	// Renderer is set if upfront converges the kind. Its objects are then stamped, and their children rehearsed.
	Renderer Renderer
}

// Renderer is the part of a reconciler that rehearsal needs.
type Renderer interface {
	// Preview renders object without a cluster, with placeholders for Secret values.
	Preview(object *unstructured.Unstructured) (child.Owner, []child.Child, error)
}

// Converges reports whether upfront makes the children of the guard's objects.
func (g *Guard) Converges() bool { return g.CRD != nil && g.CRD.Renderer != nil }

// HasStamped reports whether the guard's webhook has admitted object as it is, its access checks included.
func (g *Guard) HasStamped(key keyring.Key, object *unstructured.Unstructured) bool {
	return g.Mode.Webhook == WebhookValidate && stamp.Valid(key, object)
}

// withCRD returns the one of guards that has a CRD, or nil.
func withCRD(guards []*Guard) *Guard {
	if i := slices.IndexFunc(guards, func(g *Guard) bool { return g.CRD != nil }); i >= 0 {
		return guards[i]
	}
	return nil
}

// WithoutRequest returns the guard for an object that nobody is submitting.
// It rehearses nothing, and Pipeline.Judge returns what has failed beside the other findings.
func (g *Guard) WithoutRequest() *Guard {
	guard := *g
	guard.Mode.FailOpen = true
	guard.Mode.OnError = nil
	guard.Hooks.Rehearse = nil
	if g.CRD != nil {
		guard.CRD = &CRD{Schema: g.CRD.Schema}
	}
	return &guard
}

// ForAudit is WithoutRequest with what a deny rule finds as an error, whatever the mode.
// It keeps the rehearsal of a workload's pod.
func (g *Guard) ForAudit() *Guard {
	guard := g.WithoutRequest()
	guard.Hooks.Rehearse = g.Hooks.Rehearse
	guard.Mode.Action = Enforce
	guard.Mode.Label = ""
	return guard
}

// Waivable is false for access checks, and for most errors that the pipeline adds to a guard's own.
func (g *Guard) Waivable(id string) bool {
	if rule, declared := g.Rules.Rule(id); declared && id != finding.RuleNotChecked {
		return rule.Waivable
	}
	return slices.Contains(finding.WaivablePipelineRules(), id)
}

// onlyWarns reports whether a rule refuses nothing unless the admin says so.
func (g *Guard) onlyWarns(id string) bool {
	rule, declared := g.Rules.Rule(id)
	return slices.Contains(finding.RehearsalWarnings, id) || (declared && rule.Severity == finding.Warning)
}

// failed reports an error of the guard, and returns it with the name of its Policy.
func (g *Guard) failed(request *Request, err error) error {
	if g.Mode.OnError != nil && !request.DryRun {
		g.Mode.OnError(err)
	}
	if g.Mode.Webhook.ServesPolicies() {
		return fmt.Errorf("in Policy %q: %w", g.Name, err)
	}
	return err
}

// NotChecked is the warning of a guard that fails open.
func (g *Guard) NotChecked(err error) finding.Finding {
	f := finding.Failed(fieldpath.New("kind"), fmt.Sprintf("Policy %q failed", g.Name), err)
	if g.Mode.Webhook.ServesPolicies() {
		f.Hint = "tell its author"
	}
	return f
}
