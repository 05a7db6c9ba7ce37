package webhooks

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/webhooks/pipeline"
)

// asKubernetes accepts the JSON that Kubernetes' own decoder does.
var asKubernetes = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// decode keeps the objects raw: a typed round trip would drop unknown fields.
func decode(review admission.Request) (request pipeline.Request, err error) {
	request = pipeline.Request{User: review.UserInfo, Call: &review.AdmissionRequest}
	request.DryRun = ptr.Deref(review.DryRun, false)
	request.Deletes = review.Operation == admissionv1.Delete
	if request.Deletes || review.Operation == admissionv1.Update {
		request.OldObject, err = decodeObject(review.OldObject.Raw, review.Namespace)
	}
	if err != nil {
		return request, fmt.Errorf("request.oldObject: %w", err)
	}
	if request.Deletes {
		request.Object, request.OldObject = request.OldObject, nil
		return request, nil
	}
	request.Object, err = decodeObject(review.Object.Raw, review.Namespace)
	if err != nil {
		return request, fmt.Errorf("request.object: %w", err)
	}
	return request, nil
}

func decodeObject(raw []byte, namespace string) (*unstructured.Unstructured, error) {
	// The decoder reads a bytes.Buffer in place.
	value, err := decodeValue(jsontext.NewDecoder(bytes.NewBuffer(raw), asKubernetes))
	content, isObject := value.(map[string]any)
	if err != nil || !isObject {
		return nil, errors.New("is not an object that Kubernetes could store")
	}
	object := &unstructured.Unstructured{Object: content}
	if object.GetNamespace() == "" && namespace != "" && object.GetKind() != "Namespace" {
		object.SetNamespace(namespace)
	}
	return object, nil
}

// decodeValue gives what Kubernetes' decoder does, in one pass. Integers beyond 2^53 stay whole.
func decodeValue(in *jsontext.Decoder) (any, error) {
	token, err := in.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case jsontext.KindBeginObject:
		return decodeFields(in)
	case jsontext.KindBeginArray:
		return decodeItems(in)
	case jsontext.KindString:
		return token.String(), nil
	case jsontext.KindNumber:
		text := token.String()
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, nil
		}
		return strconv.ParseFloat(text, 64)
	case jsontext.KindTrue, jsontext.KindFalse:
		return token.Bool(), nil
	default:
		return nil, nil //nolint:nilnil // It is null.
	}
}

func decodeFields(in *jsontext.Decoder) (map[string]any, error) {
	fields := map[string]any{}
	for {
		token, err := in.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return fields, err
		}
		name := token.String()
		fields[name], err = decodeValue(in)
		if err != nil {
			return nil, err
		}
	}
}

func decodeItems(in *jsontext.Decoder) ([]any, error) {
	items := []any{}
	for in.PeekKind() != jsontext.KindEndArray {
		item, err := decodeValue(in)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := in.ReadToken()
	return items, err
}
