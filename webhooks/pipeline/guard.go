package pipeline

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/facts"
)

// Guard is one policy for one kind. A kind has at most one built-in guard, and any number of others.
type Guard struct {
	// Name is that of the user's Policy or of the built-in kind, or is catalog/ENTRY.
	Name   string
	Origin Origin
	Match  Match
	Rules  Rules
	// Inspect, if set, finds what no Rego can, such as Rego that does not compile.
	Inspect func(ctx context.Context, object *unstructured.Unstructured, source facts.Source) finding.List
	// UserRules are the IDs of those that read the requester.
	UserRules []string
	// Mentions, if set, reports whether its text names a field, and so may read it.
	Mentions func(field string) bool
	// Frozen are the fields that the API server lets no update change, so that no default may.
	Frozen []fieldpath.Path
	// OfPods says that Rules are for Pods, and judge the one that a workload of Match.Kind would make.
	OfPods bool
	// OwnerKinds are the workloads that the same rules judge too. What was admitted there is excused in what their controller makes of it.
	OwnerKinds []string
	// AdmissionOnly keeps the guard out of audits.
	AdmissionOnly bool
	// ReadsKeys says that its objects may count as users of Secrets and ConfigMaps.
	ReadsKeys bool

	Action Action
	// ActionLabel, if set, is the label of a namespace whose value, "enforce" or "warn", replaces Action there.
	ActionLabel string
	Ratchet     Ratchet
	OnError     ErrorPolicy
	// Timeout cuts the guard off in time for the others' findings to be told. Zero leaves it the whole request.
	Timeout time.Duration
	// Notify, if set, is told why the guard could not judge a request that was no dry-run. It must not block.
	Notify func(error)

	Role Role
	// Schema is for RoleDefine and RoleConverge, and Renderer for RoleConverge.
	Schema   func() *schema.Schema
	Renderer Renderer
	// RehearsesPod is for a workload of Kubernetes itself.
	RehearsesPod bool
}

// Strict returns the guard for an audit: what a deny rule finds is an error, whatever the action.
func (g *Guard) Strict() *Guard {
	strict := g.ForStored()
	strict.Action, strict.ActionLabel = Enforce, ""
	return strict
}

// ForStored returns the guard for an object that nobody is submitting. It rehearses nothing, and leaves its errors to the caller.
func (g *Guard) ForStored() *Guard {
	stored := *g
	stored.OnError, stored.Notify, stored.Role, stored.RehearsesPod = FailClosed, nil, min(g.Role, RoleDefine), false
	return &stored
}

// policyTimeout is the Timeout of users' policies.
const policyTimeout = 5 * time.Second

// NewPolicyGuard returns the guard of a user's Policy. It fails closed only if it enforces.
func NewPolicyGuard(name string, match Match, rules Rules, action Action) *Guard {
	guard := &Guard{
		Name: name, Origin: UserPolicy, Match: match, Rules: rules,
		Action: action, Ratchet: RatchetFindings, OnError: FailOpen, Timeout: policyTimeout, Role: RoleGuard,
	}
	if action == Enforce {
		guard.OnError = FailClosed
	}
	return guard
}

// Origin is who wrote a guard.
type Origin int

const (
	// BuiltIn guards come with upfront.
	BuiltIn Origin = iota
	// UserPolicy guards come from a Policy, whose name precedes their rule IDs.
	UserPolicy
	// Catalog guards come with upfront too, for kinds that it does not converge.
	Catalog
)

// Action is what a guard's errors do.
type Action int

const (
	// Enforce sets the guard's defaults, and refuses.
	Enforce Action = iota
	// Warn turns errors into warnings.
	Warn
	// Audit is Warn for a guard that no webhook runs.
	Audit
)

// ActionOf returns the action of a Policy's mode, which by default enforces.
func ActionOf(mode v1alpha1.Mode) Action {
	switch mode {
	case v1alpha1.ModeWarn:
		return Warn
	case v1alpha1.ModeAudit:
		return Audit
	default:
		return Enforce
	}
}

// Ratchet is what an update is spared.
type Ratchet int

const (
	// RatchetFindings excuses the faults that the stored object has too.
	RatchetFindings Ratchet = iota
	// RatchetSpec is for rules that read only the spec. It also admits an update that
	// leaves the spec as it is, and excuses the faults of an object that is being deleted.
	RatchetSpec
	// RatchetRevisions is RatchetFindings for a workload. It also excuses a return to a template that the workload has had.
	RatchetRevisions
	// RatchetNothing judges an update as strictly as a create.
	RatchetNothing
)

// ErrorPolicy is what happens when a guard cannot judge.
type ErrorPolicy int

const (
	// FailClosed leaves the request without a verdict.
	FailClosed ErrorPolicy = iota
	// FailOpen warns that the guard was not checked.
	FailOpen
)

// Role is how much of a kind is upfront's. Each role includes those before it.
type Role int

const (
	// RoleGuard only judges. The CRD and the children are somebody else's.
	RoleGuard Role = iota
	// RoleDefine also answers for the schema of the kind's CRD.
	RoleDefine
	// RoleConverge also stamps the object, and rehearses its children.
	RoleConverge
)

// Renderer is the part of a reconciler that rehearsal needs.
type Renderer interface {
	// Preview renders object without a cluster, with placeholders for Secret values.
	Preview(object *unstructured.Unstructured) (child.Owner, []child.Child, error)
}

// withRole returns the guard that has at least role, or nil.
func withRole(guards []*Guard, role Role) *Guard {
	for _, guard := range guards {
		if guard.Role >= role {
			return guard
		}
	}
	return nil
}

// ruleID is a rule's ID as findings and exceptions have it.
func (g *Guard) ruleID(declared string) string {
	if g.Origin == UserPolicy {
		return g.Name + "/" + declared
	}
	return declared
}

// waivable is false for the findings that the pipeline adds to a guard's own, such as the schema's.
func (g *Guard) waivable(id string) bool {
	declared, own := strings.CutPrefix(id, g.ruleID(""))
	rule, found := g.Rules.Rule(declared)
	return own && found && rule.Waivable
}

// withTimeout applies the guard's own time limit.
func (g *Guard) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if g.Timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, g.Timeout, timeoutError(g.Timeout))
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("cut off after %v", time.Duration(e)) }

// failed reports an error of the guard, and returns it with the name of its Policy.
func (g *Guard) failed(request Request, err error) error {
	if g.Notify != nil && !request.DryRun {
		g.Notify(err)
	}
	if g.Origin == UserPolicy {
		return fmt.Errorf("in Policy %q: %w", g.Name, err)
	}
	return err
}

// notChecked is the warning of a guard that fails open.
func (g *Guard) notChecked(err error) finding.Finding {
	f := finding.Finding{
		Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: fieldpath.New("kind"),
		Message: fmt.Sprintf("not checked: Policy %q failed: %v", g.Name, err), Hint: "tell its author",
	}
	if g.Origin == Catalog {
		f.Hint = facts.FailureHint
	}
	return f
}

// act turns the errors of a guard that does not enforce into warnings.
func (g *Guard) act(findings finding.List) {
	for i := 0; i < len(findings) && g.Action != Enforce; i++ {
		findings[i].Severity, findings[i].Unenforced = finding.Warning, findings[i].Severity == finding.Error
	}
}
