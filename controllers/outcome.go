package controllers

import (
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// State says how a pass ended.
type State string

// The states.
const (
	// Applied means that every child is as it should be.
	Applied State = "applied"
	// Waiting means that something is yet to appear. A watch ends the wait.
	Waiting State = "waiting"
	// Stalled means that nothing will help until somebody changes something.
	Stalled State = "stalled"
	// Failed passes are retried with backoff.
	Failed State = "failed"
)

// The reasons that the loop itself gives.
const (
	ReasonNotAdmitted        = "NotAdmitted"
	ReasonResubmitFailed     = "ResubmitFailed"
	ReasonAddFinalizerFailed = "AddFinalizerFailed"
	ReasonWaitingForSecret   = "WaitingForSecret"
	ReasonSecretIncomplete   = "SecretIncomplete"
	ReasonWaitingForCRD      = "WaitingForCRD"
	ReasonWaitingForChild    = "WaitingForChild"
	ReasonApplyFailed        = "ApplyFailed"
	ReasonPruneFailed        = "PruneFailed"
	ReasonReconcileFailed    = "ReconcileFailed"
	ReasonTerminating        = "Terminating"

	reasonReplacingPods = "ReplacingPods"
)

// Problem is an error that says how it is to be reported.
type Problem struct {
	State  State
	Reason string
	Err    error
}

// Errorf returns a *Problem that ends a pass in this state.
func (s State) Errorf(reason, format string, args ...any) error {
	return &Problem{State: s, Reason: reason, Err: fmt.Errorf(format, args...)}
}

func (p *Problem) Error() string { return p.Err.Error() }
func (p *Problem) Unwrap() error { return p.Err }

// Outcome is what a pass did and saw.
type Outcome struct {
	State State
	// Reason and Err are set unless State is Applied.
	Reason string
	Err    error
	// Deleting is true while the finalizer holds the resource.
	Deleting bool
	// Changed is true if a child was written or deleted.
	Changed bool
	// Children are the live children, even if the pass stopped early. Their types
	// are as Type.WithStatus says, and their order is stable.
	Children []client.Object
	// Unwanted are those of Children that were retained, or could not be pruned or replaced.
	Unwanted []client.Object
	// Observed is what Kind.Observe returned.
	Observed []client.Object
}

// NeedsAttention reports whether the pass failed or stalled.
func (o *Outcome) NeedsAttention() bool { return o.State == Failed || o.State == Stalled }

// record classifies errs by the first failure among them, or else by the first problem.
func (o *Outcome) record(errs ...error) {
	const listed = 10
	var reported []error
	for _, err := range errs {
		if err == nil {
			continue
		}
		problem, classified := errors.AsType[*Problem](err)
		if !classified {
			problem = &Problem{State: Failed, Reason: ReasonReconcileFailed}
		}
		if o.State == Applied || (problem.State == Failed && o.State != Failed) {
			o.State, o.Reason = problem.State, problem.Reason
		}
		reported = append(reported, err)
	}
	if len(reported) > listed {
		reported = append(reported[:listed], fmt.Errorf("and %d more", len(reported)-listed))
	}
	for _, err := range reported {
		if o.Err == nil {
			o.Err = err
		} else {
			o.Err = fmt.Errorf("%w; %w", o.Err, err)
		}
	}
}

// OfType returns the objects that have type O.
func OfType[O client.Object](objects []client.Object) []O {
	var matching []O
	for _, object := range objects {
		if typed, ok := object.(O); ok {
			matching = append(matching, typed)
		}
	}
	return matching
}

// Readiness is a kind's view of the Ready condition.
type Readiness struct {
	Ready bool
	// Reason and Message are overridden by the outcome's, if it has an error.
	Reason, Message string
}

// Event is a Kubernetes event on the resource.
type Event struct {
	Warning         bool
	Reason, Message string
}
