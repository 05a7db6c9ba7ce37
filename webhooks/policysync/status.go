package policysync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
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

// report writes the statuses that have changed. It is incomplete while a policy waits for a kind or a grant.
func (s *Syncer) report(ctx context.Context, set *guards.Set, kinds served, publishErr error) (complete bool, err error) {
	complete = true
	var errs []error
	byReason := map[string]int{reasonInForce: 0}
	defer func() { metrics.SetPolicies(byReason) }()
	for _, policy := range set.Policies() {
		state, err := s.stateOf(ctx, policy, kinds)
		if err != nil {
			return false, err
		}
		if publishErr != nil && policy.InForce() {
			state.inForce, state.reason, state.message = false, reasonPublishFailed, publishErr.Error()
		}
		complete = complete && state.reason != reasonKindNotServed && state.reason != reasonMissingGrant
		byReason[state.reason]++
		after := withState(policy.Object, state, time.Now())
		s.countViolations(policy, after)
		_, err = s.patchStatus(ctx, policy.Object, after)
		errs = append(errs, err)
	}
	return complete, errors.Join(errs...)
}

// countViolations leaves the stored number while the audit is at work, as after a restart.
func (s *Syncer) countViolations(policy *guards.Policy, after *v1alpha1.Policy) {
	if s.Auditor == nil {
		after.Status.Violations = nil
	} else if count, settled := s.Auditor.Violations(policy.Object.Name); settled {
		after.Status.Violations = count
	}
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
		return state{reason: reasonNotChecked, message: message}, nil //nolint:nilerr // The status is where this error is told.
	case s.Auditor == nil && policy.Object.Spec.Mode == v1alpha1.ModeAudit:
		return state{reason: reasonAuditOff, message: "the audit is off; set the chart's audit.enabled, or choose another mode"}, nil
	}

	if unserved := unservedKinds(policy, kinds); len(unserved) > 0 {
		served := slices.ContainsFunc(policy.Guards, func(g *pipeline.Guard) bool { return !g.AdmissionOnly && kinds[g.Match.Kind].Served() })
		return state{served, reasonKindNotServed, "the cluster does not serve " + strings.Join(unserved, ", ")}, nil
	}
	missing, err := s.missingGrants(ctx, policy, kinds)
	if len(missing) > 0 {
		return state{true, reasonMissingGrant, fmt.Sprintf("upfront may not %s; grant that in a ClusterRole labelled %s=true",
			strings.Join(missing, ", nor "), guards.AggregateLabel)}, err
	}
	if overrun := currentIncident(policy.Object, conditionOverBudget, time.Now()); overrun != nil {
		return state{true, reasonOverBudget, "it could not judge a request: " + overrun.Message}, err
	}
	if s.Auditor != nil {
		if failure := s.Auditor.Failure(policy.Object.Name); failure != "" {
			return state{true, reasonAuditFailed, failure}, err
		}
	}
	return state{true, reasonInForce, "in force"}, err
}

func unservedKinds(policy *guards.Policy, kinds served) (unserved []string) {
	for _, pattern := range policy.Unmatched {
		unserved = append(unserved, fmt.Sprintf("any %v %s that a Policy may match", pattern.GroupVersion(), pattern.Kind))
	}
	for _, guard := range policy.Guards {
		kind := guard.Match.Kind
		if guard.AdmissionOnly {
			continue
		} else if found := kinds[kind]; found.err != nil && !found.Served() {
			unserved = append(unserved, fmt.Sprintf("%v %s (%v)", kind.GroupVersion(), kind.Kind, found.err))
		} else if !found.Served() {
			unserved = append(unserved, fmt.Sprintf("%v %s", kind.GroupVersion(), kind.Kind))
		}
	}
	return unserved
}

func (s *Syncer) missingGrants(ctx context.Context, policy *guards.Policy, kinds served) ([]string, error) {
	var missing []string
	var errs []error
	check := func(kind schema.GroupVersionKind, namespace, purpose string, verbs ...string) {
		resource := kinds[kind].Resource
		if !resource.Served() {
			return
		}
		denied, err := s.grants.missing(ctx, resource.GroupVersionResource, namespace, verbs...)
		if errs = append(errs, err); len(denied) > 0 {
			missing = append(missing, fmt.Sprintf("%s %s for %s", strings.Join(denied, "/"), resource.GroupResource(), purpose))
		}
	}
	for _, read := range policy.Reads {
		verb := "get"
		if read.Name == "" {
			verb = "list"
		}
		check(read.GroupVersionKind(), read.Namespace, "its facts", verb)
	}
	for _, guard := range policy.Guards {
		switch kind := guard.Match.Kind; {
		case guard.AdmissionOnly:
		case s.Auditor != nil && guard.Match.Judges(admissionv1.Create) && kinds[kind].Scalable:
			check(kind, "", "its audit and for judging its scale", auditVerbs...)
		case s.Auditor != nil && guard.Match.Judges(admissionv1.Create):
			check(kind, "", "its audit", auditVerbs...)
		case kinds[kind].Scalable:
			check(kind, "", "judging its scale", "get")
		}
	}
	refused, err := s.stillRefused(ctx, policy.Object)
	if errs = append(errs, err); refused != "" {
		missing = append(missing, refused)
	}
	slices.Sort(missing)
	return slices.Compact(missing), errors.Join(errs...)
}

// withState returns a copy of policy whose status says state.
func withState(policy *v1alpha1.Policy, state state, now time.Time) *v1alpha1.Policy {
	after := policy.DeepCopy()
	after.Status.ObservedGeneration = after.Generation
	why := conditions.Observation{Generation: after.Generation, Reason: state.reason, Message: conditions.Truncate(finding.Printable(state.message), maxMessage)}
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
		s.wakeAfter(cacheLag)
		return false, nil
	}
	return err == nil, client.IgnoreNotFound(err)
}
