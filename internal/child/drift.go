package child

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"upfront.dev/upfront/internal/keyring"
)

// DigestAnnotation identifies the manifest that was last applied. It is keyed
// because a manifest may hold credentials.
const DigestAnnotation = "upfront.dev/applied"

// Seal adds the manifest's digest to it.
func Seal(key keyring.Key, manifest *unstructured.Unstructured) error {
	content, err := json.Marshal(manifest.Object)
	if err != nil {
		return err
	}
	digest := map[string]string{DigestAnnotation: key.Digest("child", content)}
	manifest.SetAnnotations(Merge(manifest.GetAnnotations(), digest))
	return nil
}

func isSealed(live metav1.Object) bool { return live.GetAnnotations()[DigestAnnotation] != "" }

// Current reports whether applying the sealed manifest would change nothing.
//
// It needs only live's metadata. The digest shows that we applied this very
// manifest, and whoever changes or removes a field takes it from our managed
// fields. So no values are cached, and the server's defaults are never drift.
func Current(manifest *unstructured.Unstructured, live metav1.Object) bool {
	if live.GetAnnotations()[DigestAnnotation] != manifest.GetAnnotations()[DigestAnnotation] {
		return false
	}
	held := ourFields(live)
	for name, content := range manifest.Object {
		switch name {
		case "apiVersion", "kind":
		case "metadata":
			for _, part := range []string{"labels", "annotations", "ownerReferences"} {
				content, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, name, part)
				if !coversField(held.WithPrefix(metadataField), part, content) {
					return false
				}
			}
		default:
			// Null or an empty list counts here: it is how a role says that it has no rules.
			if !coversElement(held, fieldpath.FieldNameElement(name), content) {
				return false
			}
		}
	}
	return !held.Empty()
}

func coversField(held *fieldpath.Set, name string, content any) bool {
	if list, isList := content.([]any); content == nil || (isList && len(list) == 0) {
		return true
	}
	return coversElement(held, fieldpath.FieldNameElement(name), content)
}

// coversElement reports whether held has element, and within it all of content.
// Without the type's schema, held itself tells which values are atomic and how lists are keyed.
func coversElement(held *fieldpath.Set, element fieldpath.PathElement, content any) bool {
	inner, granular := held.Children.Get(element)
	if !granular {
		return held.Members.Has(element)
	}
	switch node := content.(type) {
	case map[string]any:
		for name, field := range node {
			if !coversField(inner, name, field) {
				return false
			}
		}
	case []any:
		elements := slices.AppendSeq(slices.Collect(inner.Children.All()), inner.Members.All())
		for _, item := range node {
			covers := func(e fieldpath.PathElement) bool { return selects(e, item) && coversElement(inner, e, item) }
			if !slices.ContainsFunc(elements, covers) {
				return false
			}
		}
	}
	return true
}

// selects reports whether element stands for a list's item. It passes over keys
// that the item leaves to a default, such as a port's protocol.
func selects(element fieldpath.PathElement, item any) bool {
	if element.Value != nil {
		return value.Equals(*element.Value, value.NewValueInterface(item))
	}
	object, _ := item.(map[string]any)
	return element.Key != nil && !slices.ContainsFunc(*element.Key, func(key value.Field) bool {
		got, set := object[key.Name]
		return set && !value.Equals(key.Value, value.NewValueInterface(got))
	})
}
