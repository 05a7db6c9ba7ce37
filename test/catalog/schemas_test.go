package catalog_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
)

type props = apiextensionsv1.JSONSchemaProps

// moreCRDs names a list of files or folders, such as an operator's own checkout.
const moreCRDs = "UPFRONT_MORE_CRDS"

// realCRDs has those of other projects, by kind. There may be several releases of one.
type realCRDs map[schema.GroupKind][]*apiextensionsv1.CustomResourceDefinition

func readCRDs(t *testing.T) realCRDs {
	t.Helper()
	g := NewWithT(t)
	var read []manifest.Inputs
	for _, folder := range []string{"crds", "more-crds"} {
		for _, text := range cases.Public(t, folder+"/*.yaml") {
			read = append(read, inputs(text))
		}
	}
	for _, path := range filepath.SplitList(os.Getenv(moreCRDs)) {
		read = append(read, manifest.Read([]string{path}, nil))
	}
	crds := realCRDs{}
	for _, file := range read {
		g.Expect(file.Problems).To(Or(BeEmpty(), HaveEach(HaveField("NotKubernetes", true))))
		for _, found := range file.Objects {
			if found.GetKind() != "CustomResourceDefinition" {
				continue
			}
			crd := &apiextensionsv1.CustomResourceDefinition{}
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, crd)).To(Succeed())
			kind := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
			crds[kind] = append(crds[kind], crd)
		}
	}
	return crds
}

func (c realCRDs) isClusterScoped(kind schema.GroupKind) bool {
	return len(c[kind]) > 0 && c[kind][0].Spec.Scope == apiextensionsv1.ClusterScoped
}

// schemas returns those of a version, which for one of Kubernetes' own kinds is that of its Go type.
func (c realCRDs) schemas(kind schema.GroupVersionKind) (roots []props) {
	if goType, isNative := scheme.Scheme.AllKnownTypes()[kind]; isNative {
		return []props{schemaOf(goType)}
	}
	for _, crd := range c[kind.GroupKind()] {
		for _, version := range crd.Spec.Versions {
			if version.Name == kind.Version {
				root := *version.Schema.OpenAPIV3Schema
				root.Properties = maps.Clone(root.Properties)
				root.Properties["metadata"] = schemaOf(reflect.TypeFor[metav1.ObjectMeta]())
				roots = append(roots, root)
			}
		}
	}
	return roots
}

func schemaOf(goType reflect.Type) props {
	if _, ownEncoding := reflect.PointerTo(goType).MethodByName("UnmarshalJSON"); ownEncoding {
		return props{}
	}
	switch goType.Kind() {
	case reflect.Pointer:
		return schemaOf(goType.Elem())
	case reflect.Slice:
		items := &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(schemaOf(goType.Elem()))}
		return props{Type: "array", Items: items}
	case reflect.Map:
		values := &apiextensionsv1.JSONSchemaPropsOrBool{Schema: new(schemaOf(goType.Elem()))}
		return props{Type: "object", AdditionalProperties: values}
	case reflect.Struct:
		fields := map[string]props{}
		for field := range goType.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" {
				fields[name] = schemaOf(field.Type)
			} else if field.Anonymous {
				maps.Copy(fields, schemaOf(field.Type).Properties)
			}
		}
		return props{Type: "object", Properties: fields}
	case reflect.String:
		return props{Type: "string"}
	case reflect.Bool:
		return props{Type: "boolean"}
	default:
		return props{Type: "number"}
	}
}

// place is a field of a schema.
type place struct {
	*props

	parent *place
}

func (p place) has(field string) bool {
	_, found := p.Properties[field]
	return found
}

// isOpen is true where the schema allows fields that it does not name.
func (p place) isOpen() bool { return p.XPreserveUnknownFields != nil && *p.XPreserveUnknownFields }

// find returns the places below p that match. Open says that there may be more, where the schema names no fields.
func (p place) find(steps fieldpath.Pattern) (found []place, open bool) {
	if len(steps) == 0 {
		return []place{p}, false
	}
	step, rest := steps[0], steps[1:]
	if step == fieldpath.AnyDepth {
		found, open = p.find(rest)
		rest = steps
	}
	for _, part := range p.parts(step) {
		more, isOpen := place{part, &p}.find(rest)
		found = append(found, more...)
		open = open || isOpen
	}
	return found, open || (p.isOpen() && !p.has(step))
}

func (p place) parts(step string) (parts []*props) {
	if p.Items != nil && (step == fieldpath.AnyItem || step == fieldpath.AnyDepth) {
		return []*props{p.Items.Schema}
	}
	if step == fieldpath.AnyItem {
		return nil
	}
	if p.AdditionalProperties != nil && p.AdditionalProperties.Schema != nil {
		return []*props{p.AdditionalProperties.Schema}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		if name == step || fieldpath.IsWildcard(step) {
			parts = append(parts, new(p.Properties[name]))
		}
	}
	return parts
}
