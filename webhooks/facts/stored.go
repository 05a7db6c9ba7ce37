package facts

import (
	"context"

	authenticationv1 "k8s.io/api/authentication/v1"

	"upfront.dev/upfront/policies/contract"
)

// ForStored returns source for judging an object that nobody is submitting. Its access checks pass if admission has
// vouched for them, and are unknown otherwise. Granting them all would let a report tell of what its reader may not see.
func ForStored(source Source, vouched bool) Source { return withoutRequester{source, vouched} }

type withoutRequester struct {
	Source

	vouched bool
}

func (s withoutRequester) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	if !s.vouched {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return &contract.Access{Allowed: true}, nil
}
