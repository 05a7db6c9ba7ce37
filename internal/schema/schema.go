// Package schema checks an object against its CRD with the API server's own
// libraries. The API server would answer a schema fault with a 422, which hides
// every other fault and makes a forced apply delete the live object.
package schema

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// Schema is one version of a CRD.
type Schema struct {
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	namespaced bool
}

// New returns the schema of one of crd's versions.
func New(crd *apiextensionsv1.CustomResourceDefinition, version string) (*Schema, error) {
	described, err := apihelpers.GetSchemaForVersion(crd, version)
	if err != nil || described == nil || described.OpenAPIV3Schema == nil {
		return nil, fmt.Errorf("CRD %s has no schema for version %s", crd.Name, version)
	}
	s, err := fromProps(described.OpenAPIV3Schema)
	if err != nil {
		return nil, fmt.Errorf("CRD %s: %w", crd.Name, err)
	}
	s.namespaced = crd.Spec.Scope != apiextensionsv1.ClusterScoped
	return s, nil
}

// Fault is a finding of the schema.
type Fault struct {
	finding.Finding

	// Mistyped values must be kept from rules, which rely on the schema's types.
	Mistyped bool
}

// Validate returns the faults of object, apart from its status.
func (s *Schema) Validate(object *unstructured.Unstructured) []Fault {
	content := maps.Clone(object.Object)
	delete(content, "status")
	errs := validation.ValidateCustomResource(nil, content, &bounded{schema: s.openAPI})
	errs = slices.Concat(errs, listtype.ValidateListSetsAndMaps(nil, s.structural, content), metadataErrors(object))
	if len(errs) <= maxFaults {
		return faults(errs, content, shown)
	}
	return append(faults(errs[:maxFaults], content, shown), Fault{Mistyped: true, Finding: finding.Finding{
		Rule: finding.RuleDocumentLimit, Severity: finding.Error, Path: fieldpath.New("spec"),
		Message: fmt.Sprintf("the object has more than %d faults against its schema, and is judged no further",
			maxFaults),
		Hint: "correct those that are listed, and others like them",
	}})
}

// ValidMetadata reports whether the API server takes object's name, labels and annotations.
func ValidMetadata(object *unstructured.Unstructured) bool { return len(metadataErrors(object)) == 0 }

func metadataErrors(object *unstructured.Unstructured) field.ErrorList {
	// Mutation precedes the generation of a name.
	errs := apivalidation.ValidateObjectMetaAccessor(
		object, object.GetNamespace() != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if object.GetGenerateName() != "" {
		errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
			return err.Type == field.ErrorTypeRequired && err.Field == "metadata.name"
		})
	}
	return errs
}

// faults words errs. Show says how a value is quoted, if at all.
func faults(errs field.ErrorList, content any, show func(any) string) []Fault {
	var found []Fault
	for _, err := range errs {
		path := fieldpath.Parse(err.Field, content)
		if err.Field == "<nil>" {
			// A summary of errors that are also listed, or a number out of range.
			path = pathInDetail(err.Detail, content)
			if path == nil && err.Type != field.ErrorTypeTypeInvalid {
				continue
			}
		}
		value, _ := path.Lookup(content)
		message, hint := describe(err, value, show)
		mistyped := err.Type == field.ErrorTypeTypeInvalid || err.Field == "<nil>"
		isRepeat := func(f Fault) bool { return f.Mistyped && slices.Equal(f.Path, path) }
		if mistyped && slices.ContainsFunc(found, isRepeat) {
			continue
		}
		fault := Fault{Finding: schemaError(path, message, hint), Mistyped: mistyped}
		fault.Value = value
		found = append(found, fault)
	}
	return found
}
