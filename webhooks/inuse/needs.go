package inuse

import (
	"context"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// usedBy returns the Secrets and ConfigMaps that a user's guards ask for, given no other fact.
func (x *Index) usedBy(ctx context.Context, user reference) ([]reference, error) {
	object, guards, err := x.read(ctx, user)
	if err != nil {
		return nil, err
	}
	asked := &recorder{}
	for _, guard := range guards {
		// A namespace's labels may change, so they count only in the verdict.
		everywhere := guard.ForStored()
		everywhere.Match.Namespaces = nil
		source := &assumedAccess{Source: asked}
		if err := (&pipeline.Pipeline{Facts: source}).Gather(ctx, pipeline.Request{Guards: []*pipeline.Guard{everywhere}, Object: object, Stored: true}); err != nil {
			return nil, err
		}
	}
	return asked.used, nil
}

// recorder is a facts.Source that knows nothing, and notes which Secrets and ConfigMaps it is asked for.
type recorder struct {
	mu   sync.Mutex
	used []reference
}

func (r *recorder) note(used reference) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.used = append(r.used, used)
}

func (r *recorder) Secret(_ context.Context, need contract.SecretNeed) (unknown *contract.Secret, _ error) {
	r.note(reference{contract.SecretKind, cache.NewObjectName(need.Namespace, need.Name)})
	return unknown, nil
}

func (r *recorder) Objects(_ context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	if need.GroupVersionKind() == contract.ConfigMapKind && need.Name != "" {
		r.note(reference{contract.ConfigMapKind, cache.NewObjectName(need.Namespace, need.Name)})
	}
	return unknown, nil
}

func (*recorder) Kind(context.Context, contract.KindNeed) (unknown *contract.Kind, _ error) {
	return unknown, nil
}

func (*recorder) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (unknown *contract.Access, _ error) {
	return unknown, nil
}
