package policysync

import (
	"context"
	"fmt"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// grantLife is how long a right is believed without asking again.
const grantLife = 5 * time.Minute

// grants finds out what upfront itself may read.
type grants struct {
	client  client.Client
	answers map[authorizationv1.ResourceAttributes]answer
}

type answer struct {
	allowed bool
	until   time.Time
}

// missing returns those of verbs that upfront may not use on resource.
func (g *grants) missing(ctx context.Context, resource schema.GroupVersionResource, namespace string, verbs ...string) ([]string, error) {
	if g.answers == nil {
		g.answers = map[authorizationv1.ResourceAttributes]answer{}
	}
	var missing []string
	for _, verb := range verbs {
		question := authorizationv1.ResourceAttributes{Verb: verb, Group: resource.Group, Resource: resource.Resource, Namespace: namespace}
		if time.Now().After(g.answers[question].until) {
			review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: new(question)}}
			if err := g.client.Create(ctx, review); err != nil {
				return nil, fmt.Errorf("asking whether upfront may %s %s: %w", verb, resource.GroupResource(), err)
			}
			life := grantLife
			if !review.Status.Allowed {
				life = recheckMissing / 2
			}
			g.answers[question] = answer{review.Status.Allowed, time.Now().Add(life)}
		}
		if !g.answers[question].allowed {
			missing = append(missing, verb)
		}
	}
	return missing, nil
}
