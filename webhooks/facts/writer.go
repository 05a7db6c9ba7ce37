package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
)

// Writer is a kind whose objects make a controller write a Secret or a ConfigMap.
type Writer struct {
	Kind schema.GroupVersionKind
	// Writes is "Secret" or "ConfigMap".
	Writes string
	// Names selects strings, or objects that have one in NameField. One of Suffixes, if there are any, completes the name.
	Names     fieldpath.Selection
	NameField string
	Suffixes  []string
	// NamespaceField of such an object, or else Namespace, says where it is written; by default beside the writer.
	// Elsewhere says that writers are looked for in all namespaces.
	NamespaceField, Namespace string
	Elsewhere                 bool
	// OnlyUpdates says that it never creates the object.
	OnlyUpdates bool
	// Keys together are all that is written. If none gives a key, they are unknown.
	Keys []WrittenKeys
	// Optional is for a kind of the catalog while that is off, since upfront is then given no right to list it.
	Optional bool
}

// WrittenKeys are Fixed and those at Paths, which lead to a key's name or to a map of keys, if all of When hold.
type WrittenKeys struct {
	Fixed []string
	Paths []fieldpath.Pattern
	When  []fieldpath.Condition
}

func (w Writer) keys(object map[string]any) (keys []string) {
	for _, some := range w.Keys {
		if len(fieldpath.Selection{When: some.When}.Find(object)) == 0 {
			continue
		}
		keys = append(keys, some.Fixed...)
		for _, pattern := range some.Paths {
			for _, path := range pattern.Find(object) {
				found, _ := path.Lookup(object)
				switch value := found.(type) {
				case string:
					keys = append(keys, value)
				case map[string]any:
					keys = slices.AppendSeq(keys, maps.Keys(value))
				}
			}
		}
	}
	return keys
}

func (w Writer) writes(object *unstructured.Unstructured, need contract.SecretNeed) bool {
	return slices.ContainsFunc(w.Names.Find(object.Object), func(path fieldpath.Path) bool {
		value, _ := path.Lookup(object.Object)
		var namespace string
		if fields, isObject := value.(map[string]any); isObject {
			value = fields[w.NameField]
			namespace, _ = fields[w.NamespaceField].(string)
		}
		if cmp.Or(namespace, w.Namespace, object.GetNamespace(), need.Namespace) != need.Namespace {
			return false
		}
		stem, _ := value.(string)
		suffix, begins := strings.CutPrefix(need.Name, stem)
		return begins && (slices.Contains(w.Suffixes, suffix) || (len(w.Suffixes) == 0 && suffix == ""))
	})
}

// isAnnotation is true where an annotation asks another controller to write. That the kind is served then says nothing.
func (w Writer) isAnnotation() bool {
	onAnnotation := func(c fieldpath.Condition) bool { return slices.Contains(c.Steps, "annotations") }
	return slices.Contains(w.Names.Steps, "annotations") || slices.ContainsFunc(w.Names.When, onAnnotation)
}

func (w Writer) namesItself() bool {
	return slices.Equal(w.Names.Steps, []string{"metadata", "name"}) && len(w.Suffixes) == 0 && !w.Elsewhere
}
