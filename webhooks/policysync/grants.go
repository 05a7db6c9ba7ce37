package policysync

import (
	"context"
	"fmt"
	"maps"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/webhooks/pipeline"
)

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
