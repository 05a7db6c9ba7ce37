package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// holding is what the rules were told of a Secret or a ConfigMap.
type holding struct {
	keys []string
	// privileged says that it was read with upfront's own rights, and not from the user's files or with theirs.
	privileged bool
}

// Classify decides who may see the private hint of f. One that tells of nothing that was read with upfront's
// own rights is published. Any other gets its holders, so no rule has to say where its choices came from.
func (s *Set) Classify(f *finding.Finding) {
	private := f.Private
	if private == nil {
		return
	}
	holdings := s.holdings()
	for i := range private.Holders {
		private.Holders[i].Namespace = cmp.Or(private.Holders[i].Namespace, s.object.GetNamespace())
	}
	private.Holders = slices.DeleteFunc(private.Holders, func(named finding.Subject) bool {
		held, gathered := holdings[named]
		return gathered && !held.privileged
	})
	isSuggested := func(key string) bool { return strings.EqualFold(key, private.Suggested) }
	for holder, held := range holdings {
		if held.privileged && slices.ContainsFunc(held.keys, isSuggested) {
			private.Holders = append(private.Holders, holder)
		}
	}
	if len(private.Holders) == 0 {
		f.Publish()
	}
}

// holdings returns the Secrets and ConfigMaps among the facts. It is for a set that has stopped growing.
func (s *Set) holdings() map[finding.Subject]holding {
	if s.held != nil {
		return s.held
	}
	s.held = map[finding.Subject]holding{}
	add := func(kind, namespace, name string, keys []string, privileged bool) {
		holder := finding.Subject{Kind: kind, Namespace: cmp.Or(namespace, s.object.GetNamespace()), Name: name}
		earlier := s.held[holder]
		s.held[holder] = holding{slices.Concat(earlier.keys, keys), earlier.privileged || privileged}
	}
	for _, a := range s.asked {
		switch fact := a.fact.(type) {
		case *contract.Secret:
			need := a.need.(contract.SecretNeed)
			add(contract.SecretKind.Kind, need.Namespace, need.Name, slices.Concat(fact.Keys, fact.WrittenKeys), fact.Privileged)
		case *contract.ConfigMap:
			need := a.need.(contract.ConfigMapNeed)
			keys := slices.Concat(fact.Keys, fact.BinaryKeys, fact.WrittenKeys)
			add(contract.ConfigMapKind.Kind, need.Namespace, need.Name, keys, fact.Privileged)
		case *contract.Objects:
			if a.need.(contract.ObjectsNeed).GroupVersionKind().GroupKind() != contract.ConfigMapKind.GroupKind() {
				continue
			}
			for _, item := range fact.Items {
				object := unstructured.Unstructured{Object: item}
				keys := slices.Concat(keysOf(item, "data"), keysOf(item, "binaryData"))
				add(contract.ConfigMapKind.Kind, object.GetNamespace(), object.GetName(), keys, fact.Privileged)
			}
		}
	}
	return s.held
}

// keysOf returns the keys in one field of a ConfigMap, in order. It is never nil.
func keysOf(configMap map[string]any, field string) []string {
	values, _ := configMap[field].(map[string]any)
	return append([]string{}, slices.Sorted(maps.Keys(values))...)
}
