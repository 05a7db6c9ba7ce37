package gatekeeper

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/schema"
)

var errParameters = errors.New("its parameters do not fit its template's schema")

// setParameters gives spec the parameters that the template would see in a cluster, and names those that are pruned.
func setParameters(spec *v1alpha1.PolicySpec, t *template, parameters map[string]any) (warnings []string, err error) {
	if props := t.parametersSchema(); props != nil {
		text, marshalErr := json.Marshal(props)
		described, err := schema.ForDocument(text)
		if err := errors.Join(marshalErr, err); err != nil {
			return nil, fmt.Errorf("its template's schema: %w", err)
		}
		if parameters == nil && props.Default != nil {
			if err := json.Unmarshal(props.Default.Raw, &parameters); err != nil {
				return nil, fmt.Errorf("its template's default: %w", err)
			}
		}
		warnings, err = applySchema(described, parameters)
		if err != nil {
			return nil, err
		}
		// A Policy's defaults apply even with no parameters, and Gatekeeper's do not.
		if parameters != nil || leavesEmpty(described) {
			spec.ParametersSchema = &runtime.RawExtension{Raw: text}
		}
	}
	if len(parameters) > 0 {
		spec.Parameters = &runtime.RawExtension{}
		spec.Parameters.Raw, err = json.Marshal(parameters)
	}
	return warnings, err
}

func leavesEmpty(described *schema.Schema) bool {
	empty := map[string]any{}
	described.Default(empty)
	return len(empty) == 0 && len(described.CheckDocument(empty)) == 0
}

// applySchema prunes, defaults and checks parameters.
func applySchema(described *schema.Schema, parameters map[string]any) (warnings []string, _ error) {
	if parameters == nil {
		return nil, nil
	}
	for _, path := range described.Prune(parameters) {
		warnings = append(warnings, fmt.Sprintf("its template has no parameter %s, which is left out", path))
	}
	described.Default(parameters)
	var faults []string
	for _, f := range described.CheckDocument(parameters) {
		faults = append(faults, fmt.Sprintf("%v: %s", f.Path, f.Message))
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("%w: %s", errParameters, strings.Join(faults, "; "))
	}
	return warnings, nil
}

// parametersSchema returns nil if the template has none.
func (t *template) parametersSchema() *apiextensionsv1.JSONSchemaProps {
	validation := t.Spec.CRD.Spec.Validation
	props := validation.OpenAPIV3Schema.DeepCopy()
	if props != nil && ptr.Deref(validation.LegacySchema, t.GroupVersionKind().Version != "v1") {
		makeStructural(props)
	}
	return props
}

// makeStructural makes a legacy schema structural, by letting it keep whatever it does not describe.
func makeStructural(props *apiextensionsv1.JSONSchemaProps) {
	if props.Type == "" || props.Type == "object" {
		props.XPreserveUnknownFields = new(true)
	} else if props.Type == "array" && (props.Items == nil || props.Items.Schema == nil) {
		props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &apiextensionsv1.JSONSchemaProps{}}
	}
	for name, field := range props.Properties {
		makeStructural(&field)
		props.Properties[name] = field
	}
	if props.Items != nil && props.Items.Schema != nil {
		makeStructural(props.Items.Schema)
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		makeStructural(props.AdditionalProperties.Schema)
	}
}
