package facts

import (
	"context"

	authenticationv1 "k8s.io/api/authentication/v1"

	"upfront.dev/upfront/policies/contract"
)

// WithoutRequester returns source for judging an object that nobody is submitting. Its access checks pass if granted
// is set, and are unknown otherwise. Granting them all would let a report tell of what its reader may not see.
func WithoutRequester(source Source, granted bool) Source { return withoutRequester{source, granted} }

type withoutRequester struct {
	Source

	granted bool
}

func (s withoutRequester) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	if !s.granted {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return &contract.Access{Allowed: true}, nil
}
