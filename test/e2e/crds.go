package e2e

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// OpenCRD stands in for another project's CRD with one that takes any content.
func OpenCRD(
	kind schema.GroupVersionKind, plural string, clusterScoped []schema.GroupKind,
) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + kind.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group, Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: kind.Version, Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{
					Status: &apiextensionsv1.CustomResourceSubresourceStatus{},
				},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
	if slices.Contains(clusterScoped, kind.GroupKind()) {
		crd.Spec.Scope = apiextensionsv1.ClusterScoped
	}
	if strings.HasSuffix(kind.Group, ".k8s.io") {
		crd.Annotations = map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, for a test"}
	}
	return crd
}

// InstallCRD installs an OpenCRD, unless the kind has one. It returns its name.
func (s *Scope) InstallCRD(apiVersion, kind string) string {
	s.T.Helper()
	crd := OpenCRD(schema.FromAPIVersionAndKind(apiVersion, kind), strings.ToLower(kind)+"s", nil)
	s.Expect(client.IgnoreAlreadyExists(s.Client.Create(s.T.Context(), crd))).To(Succeed())
	// The list succeeds once the kind is both discovered and served.
	s.Eventually(s.List).WithArguments(crd.Name).ShouldNot(BeNil())
	return crd.Name
}
