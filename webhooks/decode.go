package webhooks

import (
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/webhooks/pipeline"
)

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
	content, err := untyped.Decode(raw)
	if err != nil {
		return nil, errors.New("is not an object that Kubernetes could store")
	}
	object := &unstructured.Unstructured{Object: content}
	if object.GetNamespace() == "" && namespace != "" && object.GetKind() != "Namespace" {
		object.SetNamespace(namespace)
	}
	return object, nil
}
