package policysync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/audit"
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

func (s *Syncer) missingGrants(ctx context.Context, policy *guards.Policy, kinds served) ([]string, error) {
	var missing []string
	var errs []error
	check := func(kind schema.GroupVersionKind, namespace, purpose string, verbs ...string) {
		resource := kinds[kind].GroupResource()
		if !kinds[kind].Served() {
			return
		}
		denied, err := s.deniedVerbs(ctx, resource, namespace, verbs...)
		errs = append(errs, err)
		if len(denied) > 0 {
			missing = append(missing, fmt.Sprintf("%s %s for %s", strings.Join(denied, "/"), resource, purpose))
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
		kind := guard.Match.Kind
		audited := s.Auditor != nil && guard.Match.Judges(admissionv1.Create)
		switch {
		case guard.Match.AdmissionOnly:
		case audited && kinds[kind].Scalable:
			check(kind, "", "its audit and for judging its scale", auditVerbs...)
		case audited:
			check(kind, "", "its audit", auditVerbs...)
		case kinds[kind].Scalable:
			check(kind, "", "judging its scale", "get")
		}
	}
	refused, err := s.stillRefused(ctx, policy.Object)
	if refused != "" {
		missing = append(missing, refused)
	}
	slices.Sort(missing)
	return slices.Compact(missing), errors.Join(append(errs, err)...)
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

// grantLife is how long a right is believed without asking again.
const grantLife = 5 * time.Minute

var auditVerbs = []string{"get", "list", "watch"}

// deniedVerbs returns those of verbs that upfront itself may not use on a resource.
func (s *Syncer) deniedVerbs(
	ctx context.Context, resource schema.GroupResource, namespace string, verbs ...string,
) (denied []string, _ error) {
	for _, verb := range verbs {
		question := authorizationv1.ResourceAttributes{
			Verb: verb, Group: resource.Group, Resource: resource.Resource, Namespace: namespace,
		}
		allowed, known := s.grants.Get(question)
		if !known {
			review := &authorizationv1.SelfSubjectAccessReview{}
			review.Spec.ResourceAttributes = new(question)
			if err := s.client.Create(ctx, review); err != nil {
				return nil, fmt.Errorf("asking whether upfront may %s %s: %w", verb, resource, err)
			}
			life := grantLife
			if !review.Status.Allowed {
				life = recheckMissing / 2
			}
			allowed = review.Status.Allowed
			s.grants.Set(question, allowed, life)
		}
		if !allowed.(bool) {
			denied = append(denied, verb)
		}
	}
	return denied, nil
}

// updateAudit hands the auditor the guarded kinds that it may read. The others are unseen.
func (s *Syncer) updateAudit(ctx context.Context, scope pipeline.Scope) error {
	if s.Auditor == nil {
		return nil
	}
	scope.Targets, scope.Unseen = maps.Clone(scope.Targets), maps.Clone(scope.Unseen)
	for kind, target := range scope.Targets {
		denied, err := s.deniedVerbs(ctx, target.Resource.GroupResource(), "", auditVerbs...)
		if err != nil {
			return err
		}
		if len(denied) > 0 {
			scope.Unseen[kind] = target.Guards
			delete(scope.Targets, kind)
		}
	}
	s.Auditor.Update(scope)
	return nil
}
