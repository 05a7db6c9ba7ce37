package pipeline

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/webhooks/facts"
)

// Target is a served kind, and the guards that judge its stored objects.
type Target struct {
	Resource discovery.Resource
	Guards   []*Guard
}

// Scope is all that stored objects are judged by.
type Scope struct {
	Targets map[schema.GroupVersionKind]Target
	// Unseen has the guards of the kinds that may have objects, but cannot be listed, as when their discovery has failed.
	Unseen     map[schema.GroupVersionKind][]*Guard
	Exceptions []v1alpha1.PolicyException
	Writers    []facts.Writer
}

// Request returns the request that has guard judge a stored object. The caller adds the object.
func (s *Scope) Request(guard *Guard) Request {
	return Request{Guards: []*Guard{guard}, Exceptions: s.Exceptions, Writers: func() []facts.Writer { return s.Writers }, Audited: true}
}

// Selects returns those of the request's guards that would judge its object. If that depends on
// the labels of a namespace that is unknown, the guard is left out, and the answer is not complete.
func (p *Pipeline) Selects(ctx context.Context, request Request) (guards []*Guard, complete bool, err error) {
	guards, unknown, err := matching(ctx, p.Facts, &request)
	return guards, len(unknown) == 0, err
}
