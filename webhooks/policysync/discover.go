package policysync

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

const discoveryTimeout = 5 * time.Second

// served holds, for one pass, the resources of the kinds that guards match or read.
type served map[schema.GroupVersionKind]lookup

func (s served) resource(kind schema.GroupVersionKind) (discovery.Resource, error) {
	return s[kind].Resource, s[kind].err
}

// lookup has the last known resource even with an error: a kind whose API is down must not pass for absent, or its rule would go.
type lookup struct {
	discovery.Resource

	// replicasField is the name of the field that its scale sets, or "" if that is not known.
	replicasField string
	err           error
}

func (s *Syncer) discover(ctx context.Context, set *guards.Set) (served, error) {
	kinds := served{}
	for _, kind := range set.Kinds() {
		kinds[kind] = lookup{}
	}
	for _, policy := range set.Policies() {
		if policy.InForce() {
			for _, read := range policy.Reads {
				kinds[read.GroupVersionKind()] = lookup{}
			}
		}
	}
	asked := slices.Collect(maps.Keys(kinds))
	answers, err := parallel.Map(ctx, asked, func(ctx context.Context, kind schema.GroupVersionKind) (answer lookup, _ error) {
		ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
		defer cancel()
		if answer.Resource, answer.err = s.Kinds.Lookup(ctx, kind); answer.err != nil {
			answer.err = fmt.Errorf("discovering %v: %w", kind.GroupVersion(), answer.err)
		}
		if answer.Scalable && set.HasUsersGuards(kind) {
			if path, err := pipeline.ReplicasPath(ctx, s.Facts.View(guards.PolicyKind.GroupKind()), kind); err == nil {
				answer.replicasField = path[len(path)-1]
			}
		}
		return answer, nil
	})
	for i, answer := range answers {
		kinds[asked[i]] = answer
		if answer.err != nil && !answer.Served() {
			// No event tells that the API is back.
			s.wakeAfter(recheckMissing)
		}
	}
	return kinds, err
}

// expand returns the kinds that a pattern stands for, or that it last did.
func (s *Syncer) expand(ctx context.Context, pattern schema.GroupVersionKind) []discovery.Kind {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	kinds, _ := s.Kinds.Expand(ctx, pattern) // A policy that is left without a kind says so.
	return kinds
}
