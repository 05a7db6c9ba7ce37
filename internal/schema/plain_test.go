package schema

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"
)

func TestTheQuickVerdictIsThatOfKubernetesValidator(t *testing.T) {
	schemas := []string{
		`{}`,
		`{"type": "boolean"}`,
		`{"type": "boolean", "enum": [true]}`,
		`{"type": "number", "maximum": 1.5}`,
		`{"type": "string"}`,
		`{"type": "string", "nullable": true}`,
		`{"type": "string", "enum": ["a", 1]}`,
		`{"type": "string", "pattern": "^a$"}`,
		`{"type": "string", "minLength": 1}`,
		`{"type": "string", "maxLength": 1}`,
		`{"type": "string", "format": "date"}`,
		`{"type": "integer"}`,
		`{"type": "integer", "format": "int32"}`,
		`{"type": "integer", "format": "int64", "minimum": 1, "maximum": 2}`,
		`{"type": "integer", "minimum": 1, "exclusiveMinimum": true}`,
		`{"type": "integer", "maximum": 2, "exclusiveMaximum": true}`,
		`{"type": "integer", "multipleOf": 2}`,
		`{"type": "integer", "enum": [2]}`,
		`{"type": "integer", "format": "int32", "maximum": 1e12}`,
		`{"type": "integer", "minimum": 0.5}`,
		`{"type": "integer", "not": {"enum": [1]}}`,
		`{"anyOf": [{"type": "integer"}, {"type": "string"}]}`,
		`{"type": "array"}`,
		`{"type": "array", "items": {"type": "integer"}}`,
		`{"type": "array", "items": {}, "uniqueItems": true}`,
		`{"type": "array", "items": {}, "minItems": 1}`,
		`{"type": "array", "items": {}, "maxItems": 1}`,
		`{"type": "object"}`,
		`{"type": "object", "required": ["a"]}`,
		`{"type": "object", "minProperties": 1}`,
		`{"type": "object", "maxProperties": 1}`,
		`{"type": "object", "additionalProperties": false}`,
		`{"type": "object", "additionalProperties": true}`,
		`{"type": "object", "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}`,
		`{"type": "object", "allOf": [{"required": ["a"]}]}`,
	}
	values := []string{
		`null`, `true`, `false`, `""`, `"a"`, `"ab"`, `0`, `1`, `2`, `3`, `1.5`, `2147483648`, `-2147483649`,
		`[]`, `[1]`, `[1, 1]`, `[1, "a"]`, `[null]`, `{}`, `{"a": 1}`, `{"a": null}`, `{"a": 1, "b": "a"}`,
	}
	g := NewWithT(t)
	for _, around := range []struct{ schema, schemaEnd, value, valueEnd string }{
		{},
		{`{"type": "object", "properties": {"a": `, `}}`, `{"a": `, `}`},
		{`{"type": "object", "additionalProperties": `, `}`, `{"a": `, `}`},
		{`{"type": "array", "items": `, `}`, `[`, `]`},
	} {
		for _, schemaText := range schemas {
			schema := &spec.Schema{}
			g.Expect(schema.UnmarshalJSON([]byte(around.schema + schemaText + around.schemaEnd))).To(Succeed())
			for _, valueText := range values {
				var value any
				g.Expect(kjson.UnmarshalCaseSensitivePreserveInts([]byte(around.value+valueText+around.valueEnd), &value)).
					To(Succeed())
				want := validate.NewSchemaValidator(schema, nil, "", strfmt.Default).Validate(value).IsValid()
				g.Expect(isValid(schema, value)).To(Equal(want), "%s%s: %s", around.schema, schemaText, valueText)
			}
		}
	}
}
