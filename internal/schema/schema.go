// Package schema checks an object against its CRD with the API server's own
// libraries. The API server would answer a schema fault with a 422, which hides
// every other fault and makes a forced apply delete the live object.
package schema

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// Schema is one version of a CRD.
type Schema struct {
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	namespaced bool
	// ownsStatus says that status is a subresource, so what an author writes there is dropped.
	ownsStatus bool
	// replicas is the field that the scale subresource sets, if there is one.
	replicas fieldpath.Path
	// rules compiles the CEL rules when they are first needed. It returns nil if there are none.
	rules func() *cel.Validator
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
	if errs := structuralschema.ValidateStructural(nil, s.structural); len(errs) > 0 {
		return nil, fmt.Errorf("CRD %s: %w", crd.Name, errs[0])
	}
	s.namespaced = crd.Spec.Scope != apiextensionsv1.ClusterScoped
	s.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s.structural, true, celconfig.PerCallLimit) })
	if subresources, _ := apihelpers.GetSubresourcesForVersion(crd, version); subresources != nil {
		s.ownsStatus = subresources.Status != nil
		if scale := subresources.Scale; scale != nil {
			s.replicas = fieldpath.Parse(strings.TrimPrefix(scale.SpecReplicasPath, "."), nil)
		}
	}
	return s, nil
}

// Fault is a finding of the schema.
type Fault struct {
	finding.Finding

	// Mistyped values must be kept from rules, which rely on the schema's types.
	Mistyped bool
}

// OwnsStatus reports whether the API server drops the status that an author writes.
func (s *Schema) OwnsStatus() bool { return s.ownsStatus }

// Validate returns the faults of object. Old is nil unless it is an update.
func (s *Schema) Validate(ctx context.Context, object, old *unstructured.Unstructured) []Fault {
	content := maps.Clone(object.Object)
	if s.ownsStatus {
		delete(content, "status")
	}
	errs := slices.Concat(
		validation.ValidateCustomResource(nil, content, &bounded{schema: s.openAPI}),
		listtype.ValidateListSetsAndMaps(nil, s.structural, content),
		objectmeta.Validate(ctx, nil, content, s.structural, false),
		metadataErrors(object), s.scaleErrors(content),
	)
	if len(errs) > MaxFaults {
		return append(faults(errs[:MaxFaults], content, Shown), Fault{Mistyped: true, Finding: TooManyFaults()})
	}
	found := faults(errs, content, Shown)
	return append(found, s.brokenRules(ctx, content, old, found)...)
}

func (s *Schema) scaleErrors(content map[string]any) field.ErrorList {
	value, _ := s.replicas.Lookup(content)
	if replicas, _ := value.(int64); replicas < 0 || replicas > math.MaxInt32 {
		detail := fmt.Sprintf("should be between 0 and %d", math.MaxInt32)
		return field.ErrorList{field.Invalid(field.NewPath(s.replicas.String()), replicas, detail)}
	}
	return nil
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
				found = append(found, unmetAlternatives(err, errs, content)...)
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

// unmetAlternatives words a summary if nothing else tells of its field, as when two fields exclude each other.
func unmetAlternatives(summary *field.Error, all field.ErrorList, content any) []Fault {
	match := ofAlternatives.FindStringSubmatch(summary.Detail)
	if match == nil {
		return nil
	}
	path := fieldpath.Parse(match[1], content)
	told := func(other *field.Error) bool {
		if inner := ofAlternatives.FindStringSubmatch(other.Detail); inner != nil {
			return len(inner[1]) > len(match[1]) && fieldpath.Parse(inner[1], content).HasPrefix(path)
		}
		return other.Field != "<nil>" && fieldpath.Parse(other.Field, content).HasPrefix(path)
	}
	if slices.ContainsFunc(all, told) {
		return nil
	}
	fault := Fault{Finding: schemaError(path, "has a combination of fields that its CRD does not allow",
		"set exactly one of those that exclude each other")}
	fault.Value, _ = path.Lookup(content)
	return []Fault{fault}
}

var ofAlternatives = regexp.MustCompile(`^"(.*)" must (?:not )?validate `)

// MaxFaults is where validation stops, since Kubernetes' validator compares each fault with all the others.
const MaxFaults = 500

// bounded is Kubernetes' validator for one object. It passes over what is left once it has more than MaxFaults.
type bounded struct {
	schema *spec.Schema
	faults int
}

func (b *bounded) Validate(value any, _ ...validation.ValidationOption) *validate.Result {
	if isValid(b.schema, value) {
		return &validate.Result{}
	}
	return (&place{whole: b, schema: b.schema}).Validate(value)
}

func (b *bounded) descend(options *validate.SchemaValidatorOptions) {
	options.NewValidatorForField = inner[string](b)
	options.NewValidatorForIndex = inner[int](b)
}

type validator = validate.ValueValidator

// inner makes the validators of an object's fields, or of a list's items.
func inner[Step any](b *bounded) func(Step, *spec.Schema, any, string, strfmt.Registry, ...validate.Option) validator {
	return func(_ Step, schema *spec.Schema, _ any, path string, _ strfmt.Registry, _ ...validate.Option) validator {
		return &place{b, schema, path}
	}
}

// place validates the value at one path.
type place struct {
	whole  *bounded
	schema *spec.Schema
	path   string
}

func (p *place) SetPath(path string)          { p.path = path }
func (*place) Applies(any, reflect.Kind) bool { return true }

func (p *place) Validate(value any) *validate.Result {
	before := p.whole.faults
	if before > MaxFaults || plainlyValid(p.schema, value) {
		return nil
	}
	own := validate.NewSchemaValidator(p.schema, p.whole.schema, p.path, strfmt.Default, p.whole.descend)
	result := own.Validate(value)
	// The result includes the faults that were counted further down.
	p.whole.faults = before + len(result.Errors)
	return result
}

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
	var unknown []fieldpath.Path
	if len(s.Prune(pruned)) > 0 {
		unknown = s.unknownIn(value, false)
	}
	for _, path := range unknown[:min(len(unknown), MaxFaults)] {
		_, hint := intended(structuralShape{Structural: s.structural}, value, path)
		findings = append(findings, schemaError(path, "is not a known key", hint))
	}
	errs := validation.ValidateCustomResource(nil, pruned, &bounded{schema: s.openAPI})
	for _, fault := range faults(errs[:min(len(errs), MaxFaults)], pruned, func(any) string { return "" }) {
		findings = append(findings, fault.Finding)
	}
	return findings
}
