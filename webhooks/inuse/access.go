package inuse

import (
	"context"
	"sync/atomic"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// assumedAccess passes every access check, since an object uses a Secret whatever its author may read.
type assumedAccess struct {
	facts.Source

	asked atomic.Bool
}

func (s *assumedAccess) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	s.asked.Store(true)
	return &contract.Access{Allowed: true}, nil
}

// mayHoldUp reports whether a user can have a change in namespace refused, and not only warned of.
// Otherwise a tenant could keep another's Secret from being deleted, just by naming it.
func (x *Index) mayHoldUp(namespace string, user *unstructured.Unstructured, guard *pipeline.Guard, access *assumedAccess) bool {
	if user.GetNamespace() == "" || user.GetNamespace() == namespace || !access.asked.Load() {
		return true
	}
	return guard.Origin == pipeline.BuiltIn && stamp.Valid(x.Key, user)
}
