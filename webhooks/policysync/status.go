package policysync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/audit"
	"upfront.dev/upfront/webhooks/guards"
)

const (
	maxMessage = 4096
	// cacheLag is how long to wait for the cache after a conflict.
	cacheLag = 500 * time.Millisecond
)

// state is what a Policy's conditions say. A reason other than reasonInForce means that it is not ready.
type state struct {
	inForce         bool
	reason, message string
}

const (
	reasonInForce       = "InForce"
	reasonInvalid       = "Invalid"
	reasonNotChecked    = "NotChecked"
	reasonPublishFailed = "PublishFailed"
	reasonKindNotServed = "KindNotServed"
	reasonMissingGrant  = "MissingGrant"
	reasonOverBudget    = "OverBudget"
	reasonAuditFailed   = "AuditFailed"
	reasonAuditOff      = "AuditOff"
)

// report writes the statuses that have changed.
func (s *Syncer) report(ctx context.Context, set *guards.Set, kinds served, publishErr error) error {
	var errs []error
	byReason := map[string]int{reasonInForce: 0}
	defer func() { metrics.SetPolicies(byReason) }()
	for _, policy := range set.Policies() {
		current, err := s.stateOf(ctx, policy, kinds)
		if err != nil {
			return err
		}
		var audited audit.Status
		if s.Auditor != nil {
			audited = s.Auditor.Status(policy.Object.Name)
		}
		switch {
		case publishErr != nil && policy.InForce():
			current = state{reason: reasonPublishFailed, message: publishErr.Error()}
		case current.reason == reasonKindNotServed || current.reason == reasonMissingGrant:
			s.repeatWithin(recheckMissing)
		case current.reason == reasonInForce && audited.Failure != "":
			current = state{true, reasonAuditFailed, audited.Failure}
		}
		byReason[current.reason]++
		after := withState(policy.Object, current, time.Now())
		// The stored number stays while the audit has none, as after a restart.
		if !audited.Counting {
			after.Status.Violations = audited.Violations
		}
		_, err = s.patchStatus(ctx, policy.Object, after)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (s *Syncer) stateOf(ctx context.Context, policy *guards.Policy, kinds served) (state, error) {
	switch {
	case len(policy.Faults) > 0:
		var lines []string
		for _, f := range slices.Clone(policy.Faults).Sorted() {
			lines = append(lines, f.String())
		}
		return state{reason: reasonInvalid, message: strings.Join(lines, " ")}, nil
	case policy.Undecided != nil:
		message := fmt.Sprint("it stays out of force until it can be judged: ", policy.Undecided)
		return state{reason: reasonNotChecked, message: message}, nil //nolint:nilerr // The status tells of it.
	case s.Auditor == nil && policy.Object.Spec.Mode == v1alpha1.ModeAudit:
		const message = "the audit is off; set the chart's audit.enabled, or choose another mode"
		return state{reason: reasonAuditOff, message: message}, nil
	}

	if unserved, anyServed := unservedKinds(policy, kinds); len(unserved) > 0 {
		return state{anyServed, reasonKindNotServed, "the cluster does not serve " + strings.Join(unserved, ", ")}, nil
	}
	missing, err := s.missingGrants(ctx, policy, kinds)
	if len(missing) > 0 {
		message := fmt.Sprintf("upfront may not %s; grant that in a ClusterRole labelled %s=true",
			strings.Join(missing, ", nor "), guards.AggregateLabel)
		return state{true, reasonMissingGrant, message}, err
	}
	if overrun := currentIncident(policy.Object, conditionOverBudget, time.Now()); overrun != nil {
		return state{true, reasonOverBudget, "it could not judge a request: " + overrun.Message}, err
	}
	return state{true, reasonInForce, "in force"}, err
}

func unservedKinds(policy *guards.Policy, kinds served) (unserved []string, anyServed bool) {
	for _, pattern := range policy.Unmatched {
		unserved = append(unserved, fmt.Sprintf("any %v %s that a Policy may match", pattern.GroupVersion(), pattern.Kind))
	}
	for _, guard := range policy.Guards {
		kind := guard.Match.Kind
		switch {
		case guard.Match.AdmissionOnly:
		case kinds[kind].Served():
			anyServed = true
		case kinds[kind].err != nil:
			unserved = append(unserved, fmt.Sprintf("%v %s (%v)", kind.GroupVersion(), kind.Kind, kinds[kind].err))
		default:
			unserved = append(unserved, fmt.Sprintf("%v %s", kind.GroupVersion(), kind.Kind))
		}
	}
	return unserved, anyServed
}

// withState returns a copy of policy whose status says state.
func withState(policy *v1alpha1.Policy, state state, now time.Time) *v1alpha1.Policy {
	after := policy.DeepCopy()
	after.Status.ObservedGeneration = after.Generation
	message := conditions.Truncate(finding.Printable(state.message), maxMessage)
	why := conditions.Observation{Generation: after.Generation, Reason: state.reason, Message: message}
	summary := conditions.Reconciling
	switch state.reason {
	case reasonInForce:
		summary = conditions.Ready
	case reasonInvalid:
		summary = conditions.Stalled
	}
	conditions.Set(&after.Status.Conditions, guards.ConditionInForce, state.inForce, why)
	conditions.SetSummary(&after.Status.Conditions, summary, why)
	if currentIncident(policy, conditionOverBudget, now) == nil {
		meta.RemoveStatusCondition(&after.Status.Conditions, conditionOverBudget)
	}
	if state.reason != reasonMissingGrant && state.reason != reasonKindNotServed {
		meta.RemoveStatusCondition(&after.Status.Conditions, conditionReadRefused)
	}
	return after
}

// patchStatus reports whether the stored status is now that of after.
func (s *Syncer) patchStatus(ctx context.Context, before, after *v1alpha1.Policy) (stored bool, err error) {
	if equality.Semantic.DeepEqual(before.Status, after.Status) {
		return true, nil
	}
	err = s.client.Status().Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsConflict(err) {
		// The cache is behind. Look again, in case no event is on its way.
		s.repeatWithin(cacheLag)
		return false, nil
	}
	return err == nil, client.IgnoreNotFound(err)
}
