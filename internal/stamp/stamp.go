// Package stamp is how admission tells the reconcilers that it has judged a
// spec. An object stored while the webhooks were absent has no valid stamp.
package stamp

import (
	"cmp"
	"crypto/hmac"
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/storage/names"

	"upfront.dev/upfront/internal/keyring"
)

const (
	// Annotation holds the stamp.
	Annotation = "upfront.dev/admitted"
	// ResubmitAnnotation asks, by changing, that a stored object be judged as a new one.
	ResubmitAnnotation = "upfront.dev/resubmit"
)

// For returns the stamp of object. It covers the stored spec and not its Go
// type, so that it outlives upgrades.
func For(key keyring.Key, object *unstructured.Unstructured) string {
	switch {
	case key.Version() == 1:
		// Such a key has stamped a prefix as if it were a name, and those stamps must hold.
		return digest(key, "stamp", cmp.Or(object.GetGenerateName(), object.GetName()), object)
	case object.GetName() == "":
		// A generated name does not exist yet when the stamp is set.
		return forPrefix(key, object)
	}
	return digest(key, "stamp", object.GetName(), object)
}

func forPrefix(key keyring.Key, object *unstructured.Unstructured) string {
	return digest(key, "stamp of a prefix", object.GetGenerateName(), object)
}

func digest(key keyring.Key, purpose, name string, object *unstructured.Unstructured) string {
	spec, err := json.Marshal(object.Object["spec"])
	if err != nil {
		// The object was decoded from JSON.
		panic(err)
	}
	kind := object.GroupVersionKind().GroupKind().String()
	return key.Digest(purpose, []byte(kind), []byte(object.GetNamespace()), []byte(name), spec)
}

// Valid reports whether object carries its own stamp.
func Valid(key keyring.Key, object *unstructured.Unstructured) bool {
	carried := []byte(Of(object))
	return hmac.Equal(carried, []byte(For(key, object))) ||
		(hasGeneratedName(object) && hmac.Equal(carried, []byte(forPrefix(key, object))))
}

// hasGeneratedName reports whether the API server could have made the name from generateName.
func hasGeneratedName(object *unstructured.Unstructured) bool {
	const randomLength = 5
	prefix := object.GetGenerateName()
	random, found := strings.CutPrefix(object.GetName(), prefix[:min(len(prefix), names.MaxGeneratedNameLength)])
	return prefix != "" && found && len(random) == randomLength
}

// SameClaim reports whether two versions of an object with one spec are alike in all else that Valid reads.
func SameClaim(a, b *unstructured.Unstructured) bool {
	return a.GetGenerateName() == b.GetGenerateName() && Of(a) == Of(b)
}

// Of returns the stamp that object carries, valid or not.
func Of(object *unstructured.Unstructured) string {
	value, _, _ := unstructured.NestedString(object.Object, "metadata", "annotations", Annotation)
	return value
}
