package servicepackage

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/api/kappital/payload"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/quantity"
)

var crdKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// decodePayload starts from the tree that the policy has judged. Decoding the
// text itself would merge repeated keys, where the policy saw only the last.
func decodePayload(resources string) (*payload.Payload, error) {
	parsed, err := language.Reader{Format: language.JSON, Base64: true}.Read(resources)
	if err != nil {
		return nil, err
	}
	// Other parts are never read, so they may hold anything.
	for _, part := range []string{
		"customResourceDefinitions", "permissions",
		"workload.deployments", "workload.daemonSets", "workload.statefulSets",
	} {
		list, _ := fieldpath.Parse(part, nil).Lookup(parsed.Value)
		if err := dropNulls(list); err != nil {
			return nil, err
		}
	}
	if err := quantity.Check(parsed.Value, reflect.TypeFor[payload.Payload]()); err != nil {
		return nil, err
	}
	return decodeAs[payload.Payload](parsed)
}

// dropNulls makes a null field an absent one, as it is to the policy. A null
// item would decode as "", which in a rule's apiGroups is the core group.
func dropNulls(value any) error {
	var errs []error
	switch node := value.(type) {
	case map[string]any:
		for name, field := range node {
			if field == nil {
				delete(node, name)
			}
			errs = append(errs, dropNulls(field))
		}
	case []any:
		for _, item := range node {
			if item == nil {
				return errors.New("a list holds null")
			}
			errs = append(errs, dropNulls(item))
		}
	}
	return errors.Join(errs...)
}

func decodeCRD(text string) (*apiextensionsv1.CustomResourceDefinition, error) {
	format := language.YAML
	if json.Valid([]byte(text)) {
		// YAML parsers reject some of JSON's escapes.
		format = language.JSON
	}
	parsed, err := language.Parse(format, text)
	if err != nil {
		return nil, err
	}
	crd, err := decodeAs[apiextensionsv1.CustomResourceDefinition](parsed)
	if err == nil && crd.GroupVersionKind() != crdKind {
		return nil, fmt.Errorf("not an %s %s", crdKind.GroupVersion(), crdKind.Kind)
	}
	return crd, err
}

func decodeAs[T any](parsed *language.Document) (*T, error) {
	if _, isObject := parsed.Value.(map[string]any); !isObject {
		return nil, errors.New("not an object")
	}
	text, err := json.Marshal(parsed.Value)
	if err != nil {
		return nil, err
	}
	value := new(T)
	return value, kjson.UnmarshalCaseSensitivePreserveInts(text, value)
}
