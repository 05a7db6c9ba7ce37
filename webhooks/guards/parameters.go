package guards

import (
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies/engine"
)

// parametersOf returns a Policy's parameters with their defaults, and where they do not fit their schema.
func parametersOf(spec *v1alpha1.PolicySpec) (parameters map[string]any, faults finding.List) {
	fault := func(rule, field, message, hint string) finding.List {
		return finding.List{{Rule: rule, Severity: finding.Error, Path: fieldpath.New("spec", field), Message: message, Hint: hint}}
	}
	if raw := spec.Parameters; raw != nil && len(raw.Raw) > 0 && kjson.Unmarshal(raw.Raw, &parameters) != nil {
		return nil, fault(finding.RulePolicyCompile, "parameters", "must be an object", "give each parameter a name")
	}
	if spec.ParametersSchema == nil {
		return parameters, nil
	}
	described, err := schema.ForDocument(spec.ParametersSchema.Raw)
	if err != nil {
		return nil, fault(finding.RulePolicyParameters, "parametersSchema", err.Error(), "write it as in a CRD")
	}
	if parameters == nil {
		parameters = map[string]any{}
	}
	described.Default(parameters)
	for _, f := range described.CheckDocument(parameters) {
		f.Rule, f.Path = finding.RulePolicyParameters, slices.Concat(fieldpath.New("spec", "parameters"), f.Path)
		faults = append(faults, f)
	}
	return parameters, faults
}

// unknownParameters returns the reads of what the parameters' schema lacks.
func unknownParameters(spec *v1alpha1.PolicySpec, reads []engine.ObjectField) (unknown []engine.Advice) {
	if spec.ParametersSchema == nil {
		return nil
	}
	described, err := schema.ForDocument(spec.ParametersSchema.Raw)
	for i := 0; i < len(reads) && err == nil; i++ {
		if read, gap := reads[i], described.Lacks(reads[i].Path); gap != nil {
			advice := engine.Advice{Fault: read.Fault, Hint: suggest.Hint(read.Path[gap.Step], gap.Choices, "add it to parametersSchema")}
			advice.Message += " is never defined"
			unknown = append(unknown, advice)
		}
	}
	return unknown
}
