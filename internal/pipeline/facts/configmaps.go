package facts

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// ConfigMap is what a policy learns of a ConfigMap without reading it as an object.
type ConfigMap struct {
	Exists bool `json:"exists"`
	// Keys are those of data, and BinaryKeys those of binaryData.
	Keys       []string `json:"keys,omitzero"`
	BinaryKeys []string `json:"binary_keys,omitzero"`
	Expected

	// privileged says that it was read with upfront's own rights.
	privileged bool
}

// ConfigMapKind is read as any other kind is, and SecretKind never.
var (
	ConfigMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	SecretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
)

// HasKeys reports whether kind is Secret or ConfigMap.
func HasKeys(kind string) bool { return kind == SecretKind.Kind || kind == ConfigMapKind.Kind }

func (s *Set) configMap(ctx context.Context, need ConfigMapNeed) (fact *ConfigMap, err error) {
	if fact = (&ConfigMap{}); need.Name == "" {
		return fact, nil
	}
	need.Namespace = cmp.Or(need.Namespace, s.object.GetNamespace())
	found, err := s.source.Objects(ctx, ObjectNeed(ConfigMapKind, need.Namespace, need.Name))
	if err != nil || found == nil {
		return nil, err
	}
	if len(found.Items) > 0 {
		fact = &ConfigMap{Exists: true, Keys: keysOf(found.Items[0], "data"), BinaryKeys: keysOf(found.Items[0], "binaryData")}
	}
	fact.privileged = found.privileged
	fact.Expected, err = s.expected(ctx, ConfigMapKind.Kind, SecretNeed(need), fact.Exists, slices.Concat(fact.Keys, fact.BinaryKeys))
	return fact, err
}
