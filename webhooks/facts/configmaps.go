package facts

import (
	"cmp"
	"context"
	"slices"

	"upfront.dev/upfront/policies/contract"
)

func (s *Set) configMap(ctx context.Context, need contract.ConfigMapNeed) (fact *contract.ConfigMap, err error) {
	if fact = (&contract.ConfigMap{}); need.Name == "" {
		return fact, nil
	}
	need.Namespace = cmp.Or(need.Namespace, s.object.GetNamespace())
	found, err := s.source.Objects(ctx, contract.ObjectNeed(contract.ConfigMapKind, need.Namespace, need.Name))
	if err != nil || found == nil {
		return nil, err
	}
	if len(found.Items) > 0 {
		fact = &contract.ConfigMap{Exists: true, Keys: keysOf(found.Items[0], "data"), BinaryKeys: keysOf(found.Items[0], "binaryData")}
	}
	fact.Privileged = found.Privileged
	fact.Expected, err = s.expected(ctx, contract.ConfigMapKind.Kind, contract.SecretNeed(need), fact.Exists, slices.Concat(fact.Keys, fact.BinaryKeys))
	return fact, err
}
