package discovery

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CRDKind is the kind of a CustomResourceDefinition.
var CRDKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// Definition is what discovery would tell of a CRD's kind.
type Definition struct {
	schema.GroupKind

	Plural         string
	Namespaced     bool
	ServedVersions []string
}

// DefinitionOf converts and copies nothing, since the schemas are most of a CRD.
func DefinitionOf(crd map[string]any) (d Definition) {
	spec, _ := crd["spec"].(map[string]any)
	d.Group, _ = spec["group"].(string)
	d.Kind, _, _ = unstructured.NestedString(spec, "names", "kind")
	d.Plural, _, _ = unstructured.NestedString(spec, "names", "plural")
	d.Namespaced = spec["scope"] != string(apiextensionsv1.ClusterScoped)
	versions, _ := spec["versions"].([]any)
	for _, item := range versions {
		version, _ := item.(map[string]any)
		name, _ := version["name"].(string)
		if version["served"] == true {
			d.ServedVersions = append(d.ServedVersions, name)
		}
	}
	return d
}
