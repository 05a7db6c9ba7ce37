package report

import (
	"fmt"
	"slices"

	"upfront.dev/upfront/webhooks/offline"
)

// ExitError is the exit code of a command that has said all there is to say.
type ExitError int

// The exit codes other than 0.
const (
	ErrRefused ExitError = 1
	// ErrUnusable is for a call or an input that cannot be used.
	ErrUnusable ExitError = 2
)

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Exit returns the exit code for a result, or nil for 0.
func Exit(result *offline.Result, strict bool) error {
	fails := func(v offline.Verdict) bool { return v.Fails(strict) }
	switch {
	case len(result.Problems) > 0:
		return ErrUnusable
	case strict && len(result.Unchecked) > 0, slices.ContainsFunc(result.Verdicts, fails):
		return ErrRefused
	}
	return nil
}
