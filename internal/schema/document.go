package schema

import (
	"errors"
	"regexp"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// ForDocument reads the schema of an embedded document, which is written in JSON as in a CRD.
func ForDocument(text []byte) (*Schema, error) {
	var props apiextensionsv1.JSONSchemaProps
	unknown, err := kjson.UnmarshalStrict(text, &props, kjson.DisallowUnknownFields)
	if err != nil || len(unknown) > 0 {
		return nil, errors.Join(append(unknown, err)...)
	}
	s, err := fromProps(&props)
	if err != nil {
		return nil, err
	}
	// Unlike a resource, a document need not be an object.
	wrapper := &structuralschema.Structural{
		Generic:    structuralschema.Generic{Type: "object"},
		Properties: map[string]structuralschema.Structural{"root": *s.structural},
	}
	if errs := structuralschema.ValidateStructural(field.NewPath("schema"), wrapper); len(errs) > 0 {
		return nil, errors.New(wrapperPrefix.ReplaceAllString(errs[0].Error(), ""))
	}
	return s, nil
}

var wrapperPrefix = regexp.MustCompile(`^schema\.properties\[root\]\.?`)

func fromProps(written *apiextensionsv1.JSONSchemaProps) (*Schema, error) {
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(written, &props, nil)
	if err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	_, openAPI, err := validation.NewSchemaValidator(&props)
	return &Schema{structural: structural, openAPI: openAPI}, err
}

// Default fills in the schema's defaults.
func (s *Schema) Default(value any) { defaulting.Default(value, s.structural) }

// Prune removes the keys that the schema lacks, and returns their paths. It also removes forbidden nulls.
func (s *Schema) Prune(value any) []string { return s.prune(value, false) }

// CheckDocument returns the unknown keys and the wrong values of a document. No message quotes a value.
func (s *Schema) CheckDocument(value any) (findings finding.List) {
	if value == nil {
		// Programs read an empty document as one with no keys.
		value = map[string]any{}
	}
	pruned := runtime.DeepCopyJSONValue(value)
	unknown := s.Prune(pruned)
	for _, text := range unknown[:min(len(unknown), maxFaults)] {
		f := s.unknownAt(fieldpath.Parse(text, value))
		f.Message = "is not a known key"
		findings = append(findings, f)
	}
	errs := validation.ValidateCustomResource(nil, pruned, &bounded{schema: s.openAPI})
	for _, fault := range faults(errs[:min(len(errs), maxFaults)], pruned, func(any) string { return "" }) {
		findings = append(findings, fault.Finding)
	}
	return findings
}
