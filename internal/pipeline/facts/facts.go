package facts

import (
	"context"
	"maps"
	"slices"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/internal/model/document"
	"upfront.dev/upfront/internal/model/fieldpath"
)

// Source answers needs. A nil fact is unknown; a failed read is an error, never an absence.
type Source interface {
	Secret(ctx context.Context, need SecretNeed) (*Secret, error)
	Objects(ctx context.Context, need ObjectsNeed) (*Objects, error)
	Kind(ctx context.Context, need KindNeed) (*Kind, error)
	Access(ctx context.Context, user authenticationv1.UserInfo, need AccessNeed) (*Access, error)
}

// Parsed is the fact of an embedded document: its value, or why it has none.
type Parsed struct {
	Value       any                   `json:"value,omitempty"`
	Keys        []document.Key        `json:"keys,omitzero"`
	Error       *document.SyntaxError `json:"error,omitempty"`
	RepeatsKeys bool                  `json:"repeats_keys,omitempty"`
	Violations  []Violation           `json:"violations,omitzero"`
}

// Violation is a key of a document that does not fit its schema.
type Violation struct {
	document.Position

	Key     fieldpath.Path `json:"key"`
	Message string         `json:"message"`
	Hint    string         `json:"hint"`
}

// Secret is all that a policy learns of a Secret. It has no room for a value.
type Secret struct {
	Exists    bool              `json:"exists"`
	Type      corev1.SecretType `json:"type,omitempty"`
	Keys      []string          `json:"keys,omitzero"`
	EmptyKeys []string          `json:"empty_keys,omitzero"`
	Expected

	version string
	// privileged says that it was read with upfront's own rights.
	privileged bool
}

// Describe reduces a Secret to its fact.
func Describe(secret *corev1.Secret) *Secret {
	fact := &Secret{Exists: true, Type: secret.Type, Keys: []string{}, EmptyKeys: []string{}, version: secret.ResourceVersion}
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		fact.Keys = append(fact.Keys, key)
		if len(secret.Data[key]) == 0 {
			fact.EmptyKeys = append(fact.EmptyKeys, key)
		}
	}
	return fact
}

// Objects holds the objects that were asked for. A kind that is not served has none.
type Objects struct {
	Items []map[string]any `json:"items"`
	// Partial says that there may be more, as when files are all there is to see.
	Partial bool `json:"partial,omitempty"`

	// privileged says that they were read with upfront's own rights.
	privileged bool
	conversion sync.Once
	converted  any
}

// Converted returns what convert first made of the objects. One list may serve many evaluations, and is converted once.
func Converted[T any](objects *Objects, convert func(*Objects) T) T {
	objects.conversion.Do(func() { objects.converted = convert(objects) })
	return objects.converted.(T)
}

// Kind says whether the API server serves a kind.
type Kind struct {
	Served     bool `json:"served"`
	Namespaced bool `json:"namespaced"`
	// Plural is the name of its resource, where that is known.
	Plural string `json:"-"`
}

// Access is the answer to an access check.
type Access struct {
	Allowed bool `json:"allowed"`
}
