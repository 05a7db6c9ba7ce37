// Package facts gathers what a policy must know beyond the object itself.
package facts

import (
	"context"
	"maps"
	"slices"
	"time"

	authnv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/contract"
)

// Source answers needs. A nil fact is unknown; a failed read is an error, never an absence.
type Source interface {
	Directory

	Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error)
	Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error)
	Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error)
	Access(ctx context.Context, user authnv1.UserInfo, need contract.AccessNeed) (*contract.Access, error)
}

// Directory tells where objects are, for the words of a finding about an absent one. No verdict depends on it.
type Directory interface {
	// IsNamespaced is false for a kind that is not served.
	IsNamespaced(ctx context.Context, kind schema.GroupVersionKind) bool
	// Find returns the objects of a kind that have a namespace and a name. Either is "" for any.
	Find(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) ([]Location, error)
}

// Location is where an object is stored.
type Location struct {
	cache.ObjectName

	// Resource is empty for an object in a file.
	Resource schema.GroupResource
}

// Get returns the one object that need names, or nil if that is absent or unknown. It must not be changed.
func Get(ctx context.Context, source Source, need contract.ObjectsNeed) (none *unstructured.Unstructured, _ error) {
	found, err := source.Objects(ctx, need)
	if err != nil || found == nil || len(found.Items) == 0 {
		return none, err
	}
	return &unstructured.Unstructured{Object: found.Items[0]}, nil
}

// Describe reduces a Secret to its fact.
func Describe(secret *corev1.Secret) *contract.Secret {
	fact := &contract.Secret{Exists: true, Type: secret.Type, Keys: []string{}, EmptyKeys: []string{}}
	fact.ResourceVersion = secret.ResourceVersion
	fact.Origin = originOf(secret)
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		fact.Keys = append(fact.Keys, key)
		if len(secret.Data[key]) == 0 {
			fact.EmptyKeys = append(fact.EmptyKeys, key)
		}
	}
	return fact
}

// Presence keeps of each value in a field of a Secret only whether it is empty.
func Presence(field any) map[string][]byte {
	values, _ := field.(map[string]any)
	present := map[string][]byte{}
	for key, value := range values {
		present[key] = nil
		if value != nil && value != "" {
			present[key] = []byte{0}
		}
	}
	return present
}

// CRD returns the definition of a kind, or nil if source has none.
func CRD(
	ctx context.Context, source Source, kind schema.GroupVersionKind,
) (crd *apiextensionsv1.CustomResourceDefinition, _ error) {
	served, err := source.Kind(ctx, contract.NeedOf(kind))
	if err != nil || served == nil || served.Plural == "" || kind.Group == "" {
		return crd, err
	}
	need := contract.ObjectNeed(discovery.CRDKind, "", served.Plural+"."+kind.Group)
	need.Live = true
	found, err := Get(ctx, source, need)
	if found == nil {
		return crd, err
	}
	crd = &apiextensionsv1.CustomResourceDefinition{}
	return crd, runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, crd)
}

// WithoutRequester returns source for judging an object that nobody is submitting. Its access checks pass if granted
// is set, and are unknown otherwise. Granting them all would let a report tell of what its reader may not see.
func WithoutRequester(source Source, granted bool) Source { return withoutRequester{source, granted} }

type withoutRequester struct {
	Source

	granted bool
}

func (s withoutRequester) Access(context.Context, authnv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	if !s.granted {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return &contract.Access{Allowed: true}, nil
}

// WithPartOfTime is for a read that a verdict can do without. It gets limit, or half of the time left if less.
func WithPartOfTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, bounded := ctx.Deadline(); bounded {
		limit = min(limit, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, limit)
}
