package schema

import (
	"math"
	"slices"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/utils/ptr"
)

// isValid gives the verdict of Kubernetes' validator without its faults. That validator builds a path and
// a copy of the schema for every property, present or not, so it is asked only where there is a constraint.
func isValid(schema *spec.Schema, value any) bool {
	if plainlyValid(schema, value) {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		if isPlainObject(schema) {
			return hasValidFields(schema, value)
		}
	case []any:
		if isPlainList(schema) {
			return !slices.ContainsFunc(value, func(item any) bool { return !isValid(schema.Items.Schema, item) })
		}
	}
	return (&place{whole: &bounded{schema: schema}, schema: schema}).Validate(value).IsValid()
}

func hasValidFields(schema *spec.Schema, object map[string]any) bool {
	for _, name := range schema.Required {
		if _, present := object[name]; !present {
			return false
		}
	}
	var property spec.Schema
	other := ptr.Deref(schema.AdditionalProperties, spec.SchemaOrBool{}).Schema
	for name, value := range object {
		var named bool
		property, named = schema.Properties[name]
		if (named && !isValid(&property, value)) || (!named && other != nil && !isValid(other, value)) {
			return false
		}
	}
	return true
}

// plainlyValid spares building a validator for most values: scalars that meet the simplest of constraints.
func plainlyValid(schema *spec.Schema, value any) bool {
	switch value := value.(type) {
	case string:
		return schema.Type.Contains("string") && schema.Format == "" && !combines(schema) &&
			schema.Pattern == "" && schema.MinLength == nil && schema.MaxLength == nil &&
			(len(schema.Enum) == 0 || slices.Contains(schema.Enum, any(value)))
	case int64:
		return schema.Type.Contains("integer") && !combines(schema) && len(schema.Enum) == 0 &&
			isPlainlyInRange(schema, value)
	case bool:
		return asksOnlyType(schema, "boolean")
	}
	return false
}

// isPlainlyInRange passes only numbers that fit every format, under bounds that do so too.
func isPlainlyInRange(schema *spec.Schema, value int64) bool {
	fits := func(number float64) bool { return number == float64(int32(number)) }
	low, high := ptr.Deref(schema.Minimum, math.MinInt32), ptr.Deref(schema.Maximum, math.MaxInt32)
	return (schema.Format == "" || schema.Format == "int32" || schema.Format == "int64") &&
		schema.MultipleOf == nil && !schema.ExclusiveMinimum && !schema.ExclusiveMaximum &&
		fits(low) && fits(high) && low <= float64(value) && float64(value) <= high
}

func isPlainObject(schema *spec.Schema) bool {
	return asksOnlyType(schema, "object") && schema.MinProperties == nil && schema.MaxProperties == nil &&
		len(schema.PatternProperties)+len(schema.Dependencies) == 0 &&
		(schema.AdditionalProperties == nil || schema.AdditionalProperties.Allows)
}

func isPlainList(schema *spec.Schema) bool {
	return asksOnlyType(schema, "array") && schema.MinItems == nil && schema.MaxItems == nil &&
		!schema.UniqueItems && schema.AdditionalItems == nil &&
		schema.Items != nil && schema.Items.Schema != nil && len(schema.Items.Schemas) == 0
}

// asksOnlyType looks at the constraints that apply to values of any type.
func asksOnlyType(schema *spec.Schema, name string) bool {
	return schema.Type.Contains(name) && schema.Format == "" && len(schema.Enum) == 0 && !combines(schema)
}

func combines(schema *spec.Schema) bool {
	return schema.Not != nil || len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf) > 0
}
