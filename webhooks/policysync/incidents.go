package policysync

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
)

// A policy may pass its memory budget, or be refused a read, on any replica. That one sets a condition for the leader.
const (
	conditionOverBudget  = "OverBudget"
	conditionReadRefused = "ReadRefused"
	// overrunLife ends the first, whose cause may have been a single object. The second stays until the grant comes.
	overrunLife = time.Hour
)

type incident struct {
	policy    types.UID
	condition string
}

// noteIncident keeps an incident for the next pass, which comes within a second.
func (s *Syncer) noteIncident(policy *v1alpha1.Policy, err error) {
	condition := conditionOverBudget
	why := conditions.Observation{Generation: policy.Generation, Reason: reasonOverBudget, Message: err.Error()}
	if refused, isRefusal := errors.AsType[*facts.GrantError](err); isRefusal {
		condition = conditionReadRefused
		why.Reason, why.Message = reasonMissingGrant, fmt.Sprintf("%s %v", refused.Verb, refused.Resource)
		if refused.Namespace != "" {
			why.Message += " in " + refused.Namespace
		}
	} else if !errors.Is(err, engine.ErrMemoryBudget) {
		return
	}
	s.incidents.Store(incident{policy.UID, condition}, why)
	if s.incidentPass.CompareAndSwap(false, true) {
		time.AfterFunc(time.Second, s.wake)
	}
}

func (s *Syncer) reportIncidents(ctx context.Context, set *guards.Set) error {
	s.incidentPass.Store(false)
	var errs []error
	for key := range s.incidents.Range {
		value, _ := s.incidents.LoadAndDelete(key)
		what, why := key.(incident), value.(conditions.Observation)
		i := slices.IndexFunc(set.Policies(), func(p *guards.Policy) bool { return p.Object.UID == what.policy })
		if i < 0 {
			continue
		}
		before := set.Policies()[i].Object
		if why.Generation != before.Generation || currentIncident(before, what.condition, time.Now()) != nil {
			continue
		}
		after := before.DeepCopy()
		meta.RemoveStatusCondition(&after.Status.Conditions, what.condition)
		conditions.Set(&after.Status.Conditions, what.condition, true, why)
		written, err := s.patchStatus(ctx, before, after)
		errs = append(errs, err)
		if !written {
			s.incidents.LoadOrStore(what, why)
		}
	}
	return errors.Join(errs...)
}

// currentIncident returns one of the policy's conditions, unless it is of an earlier spec or has expired.
func currentIncident(policy *v1alpha1.Policy, name string, now time.Time) *metav1.Condition {
	condition := meta.FindStatusCondition(policy.Status.Conditions, name)
	if condition == nil || condition.ObservedGeneration != policy.Generation ||
		(name == conditionOverBudget && now.Sub(condition.LastTransitionTime.Time) > overrunLife) {
		return nil
	}
	return condition
}

var refusedRead = regexp.MustCompile(`^(get|list) (\S+)(?: in (\S+))?$`)

// stillRefused returns the read that a policy was refused, in words, or "" if there was none or it is granted now.
func (s *Syncer) stillRefused(ctx context.Context, policy *v1alpha1.Policy) (string, error) {
	condition := currentIncident(policy, conditionReadRefused, time.Now())
	if condition == nil {
		return "", nil
	}
	read := refusedRead.FindStringSubmatch(condition.Message)
	if read == nil {
		return "", nil
	}
	verb, resource, namespace := read[1], read[2], read[3]
	denied, err := s.deniedVerbs(ctx, schema.ParseGroupResource(resource), namespace, verb)
	if len(denied) == 0 {
		return "", err
	}
	return fmt.Sprintf("%s %s for its facts", verb, resource), nil
}
