// Package facts gathers what a policy must know beyond the object itself.
package facts

import (
	"context"
	"maps"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/policies/contract"
)

// Source answers needs. A nil fact is unknown; a failed read is an error, never an absence.
type Source interface {
	Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error)
	Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error)
	Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error)
	Access(ctx context.Context, user authenticationv1.UserInfo, need contract.AccessNeed) (*contract.Access, error)
}

// Describe reduces a Secret to its fact.
func Describe(secret *corev1.Secret) *contract.Secret {
	fact := &contract.Secret{Exists: true, Type: secret.Type, Keys: []string{}, EmptyKeys: []string{}, ResourceVersion: secret.ResourceVersion}
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		fact.Keys = append(fact.Keys, key)
		if len(secret.Data[key]) == 0 {
			fact.EmptyKeys = append(fact.EmptyKeys, key)
		}
	}
	return fact
}
