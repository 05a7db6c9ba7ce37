package pipeline

import (
	"context"
	"fmt"
	"time"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
)

// Mode is where a guard runs, what its findings do, and what happens if it cannot judge.
type Mode struct {
	// Webhook is the validating one that is registered for the guard.
	Webhook Webhook
	Action  Action
	// Label, if set, is the label of a namespace whose value, "enforce" or "warn", replaces Action there.
	Label string
	// FailOpen warns of what could not be checked. Otherwise that leaves the request without a verdict.
	FailOpen bool
	// Timeout cuts the guard off in time for the others' findings to be told. Zero leaves it the whole request.
	Timeout time.Duration
	// OnError, if set, is told why the guard could not judge a request that was no dry-run. It must not block.
	OnError func(error)
}

// Action is what a guard's errors do.
type Action string

const (
	// Enforce sets the guard's defaults, and refuses.
	Enforce Action = ""
	// Warn turns errors into warnings.
	Warn = Action(v1alpha1.ModeWarn)
	// Audit is Warn for a guard that no webhook runs.
	Audit = Action(v1alpha1.ModeAudit)
)

// ActionOf returns the action of a Policy's mode, which by default enforces.
func ActionOf(mode v1alpha1.Mode) Action {
	if mode == v1alpha1.ModeWarn || mode == v1alpha1.ModeAudit {
		return Action(mode)
	}
	return Enforce
}

// PolicyMode returns the mode of a user's Policy. It fails closed only if it enforces.
func PolicyMode(action Action) Mode {
	const timeout = 5 * time.Second
	if action == Enforce {
		return Mode{Webhook: WebhookPolicyEnforce, Timeout: timeout}
	}
	return Mode{Webhook: WebhookPolicyWarn, Action: action, FailOpen: true, Timeout: timeout}
}

// Enforces reports whether the guard's errors refuse.
func (m Mode) Enforces() bool { return m.Action == Enforce }

// Apply turns errors into warnings, unless the mode enforces.
func (m Mode) Apply(findings finding.List) {
	for i, f := range findings {
		if !m.Enforces() && f.Severity == finding.Error {
			findings[i].Severity = finding.Warning
			findings[i].Unenforced = true
		}
	}
}

func (m Mode) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if m.Timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, m.Timeout, timeoutError(m.Timeout))
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("cut off after %v", time.Duration(e)) }
