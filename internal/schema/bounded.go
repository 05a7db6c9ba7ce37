package schema

import (
	"reflect"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// maxFaults is where validation stops, since Kubernetes' validator compares each fault with all the others.
const maxFaults = 500

// bounded is Kubernetes' validator for one object. It passes over what is left once it has more than maxFaults.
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
	if before > maxFaults || plainlyValid(p.schema, value) {
		return nil
	}
	own := validate.NewSchemaValidator(p.schema, p.whole.schema, p.path, strfmt.Default, p.whole.descend)
	result := own.Validate(value)
	// The result includes the faults that were counted further down.
	p.whole.faults = before + len(result.Errors)
	return result
}
