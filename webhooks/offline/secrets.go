package offline

import (
	"cmp"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret")

// describeSecret returns what applying one Secret's entries in turn leaves.
// It decodes no value, so those that SOPS has encrypted do as well as any.
func describeSecret(entries []*entry) *contract.Secret {
	secret := &corev1.Secret{Data: map[string][]byte{}}
	// kubectl removes what it once wrote under data, but knows nothing of what stringData put there.
	lingering := map[string][]byte{}
	for _, e := range entries {
		written := presence(e.object.Object["stringData"])
		secret.Data = maps.Clone(lingering)
		maps.Copy(secret.Data, presence(e.object.Object["data"]))
		maps.Copy(secret.Data, written)
		maps.Copy(lingering, written)
		secretType, _ := e.object.Object["type"].(string)
		secret.Type = cmp.Or(corev1.SecretType(secretType), corev1.SecretTypeOpaque)
	}
	if strings.HasPrefix(string(secret.Type), "ENC[") {
		secret.Type = ""
	}
	return facts.Describe(secret)
}

// presence keeps of each value only whether it is empty.
func presence(field any) map[string][]byte {
	values, _ := field.(map[string]any)
	present := map[string][]byte{}
	for key, value := range values {
		if present[key] = nil; value != nil && value != "" {
			present[key] = []byte{0}
		}
	}
	return present
}
