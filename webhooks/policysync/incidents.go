package policysync

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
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

// A policy may pass its memory budget, or be refused a read, on any replica. That one sets a condition, and the leader reads it.
const (
	conditionOverBudget  = "OverBudget"
	conditionReadRefused = "ReadRefused"
	// overrunLife is how long the first stays, since the cause may have been a single object. The second stays until the grant comes.
	overrunLife = time.Hour
)

type incident struct {
	policy    types.UID
	condition string
}

// incidents holds those that this replica has seen and not yet reported.
type incidents struct {
	mu   sync.Mutex
	seen map[incident]conditions.Observation
}

func (s *Syncer) noteIncident(policy *v1alpha1.Policy, err error) {
	why := conditions.Observation{Generation: policy.Generation, Reason: reasonOverBudget, Message: err.Error()}
	if refused, isRefusal := errors.AsType[*facts.GrantError](err); isRefusal {
		why.Reason, why.Message = reasonMissingGrant, fmt.Sprintf("%s %v", refused.Verb, refused.Resource)
		if refused.Namespace != "" {
			why.Message += " in " + refused.Namespace
		}
		s.incidents.add(incident{policy.UID, conditionReadRefused}, why)
	} else if errors.Is(err, engine.ErrMemoryBudget) {
		s.incidents.add(incident{policy.UID, conditionOverBudget}, why)
	} else {
		return
	}
	s.wakeAfter(time.Second)
}

func (i *incidents) add(what incident, why conditions.Observation) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.seen == nil {
		i.seen = map[incident]conditions.Observation{}
	}
	i.seen[what] = why
}

func (i *incidents) take() map[incident]conditions.Observation {
	i.mu.Lock()
	defer i.mu.Unlock()
	taken := i.seen
	i.seen = nil
	return taken
}

func (s *Syncer) reportIncidents(ctx context.Context, set *guards.Set) error {
	var errs []error
	seen := s.incidents.take()
	for _, policy := range set.Policies() {
		for _, condition := range []string{conditionOverBudget, conditionReadRefused} {
			before := policy.Object
			why, found := seen[incident{before.UID, condition}]
			if !found || why.Generation != before.Generation || currentIncident(before, condition, time.Now()) != nil {
				continue
			}
			after := before.DeepCopy()
			meta.RemoveStatusCondition(&after.Status.Conditions, condition)
			conditions.Set(&after.Status.Conditions, condition, true, why)
			written, err := s.patchStatus(ctx, before, after)
			if errs = append(errs, err); !written {
				s.incidents.add(incident{before.UID, condition}, why)
			}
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

// stillRefused returns the read that a policy was refused, in words, or "" if there was none or it has been granted since.
func (s *Syncer) stillRefused(ctx context.Context, policy *v1alpha1.Policy) (string, error) {
	condition := currentIncident(policy, conditionReadRefused, time.Now())
	if condition == nil {
		return "", nil
	}
	read := refusedRead.FindStringSubmatch(condition.Message)
	if read == nil {
		return "", nil
	}
	missing, err := s.grants.missing(ctx, schema.ParseGroupResource(read[2]).WithVersion(""), read[3], read[1])
	if len(missing) == 0 {
		return "", err
	}
	return fmt.Sprintf("%s %s for its facts", read[1], read[2]), nil
}
