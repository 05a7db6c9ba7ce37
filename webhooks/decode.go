package webhooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/webhooks/pipeline"
)

// maxReview is controller-runtime's bound: two objects of 3 MiB, and the rest.
const maxReview = 7 << 20

// transport reads a review for a webhook in one pass. The webhook's own ServeHTTP takes four.
type transport struct {
	*admission.Webhook

	options jsonv2.Options
}

func (t transport) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	err := jsonv2.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxReview), &review, t.options)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("a review may have up to %d bytes", maxReview), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil || review.Request == nil {
		// The cause would quote the body.
		http.Error(w, "the body is not an AdmissionReview with a request, in JSON", http.StatusBadRequest)
		return
	}
	response := t.Handle(r.Context(), admission.Request{AdmissionRequest: *review.Request})
	review.Request, review.Response = nil, &response.AdmissionResponse
	w.Header().Set("Content-Type", "application/json")
	// This fails only if the caller has gone.
	_ = json.NewEncoder(w).Encode(&review)
}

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

// withoutValues reads a review's objects as outlines. No value outlasts the decoder's own buffer.
var withoutValues = jsonv2.JoinOptions(asKubernetes, jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(
	func(in *jsontext.Decoder, raw *runtime.RawExtension) (err error) {
		var object *outline
		err = jsonv2.UnmarshalDecode(in, &object)
		if err == nil && object != nil {
			raw.Raw, err = jsonv2.Marshal(object)
		}
		return err
	},
)))

// outline is all that is read of an object whose values are secret.
type outline struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name            string                  `json:"name"`
		Namespace       string                  `json:"namespace"`
		Labels          map[string]string       `json:"labels,omitempty"`
		Annotations     knownAnnotations        `json:"annotations,omitempty"`
		OwnerReferences []metav1.OwnerReference `json:"ownerReferences,omitempty"`
	} `json:"metadata"`
	Type       string                 `json:"type,omitempty"`
	Data       map[string]placeholder `json:"data,omitempty"`
	BinaryData map[string]placeholder `json:"binaryData,omitempty"`
}

// placeholder tells only whether a value is empty.
type placeholder string

func (p *placeholder) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	value, err := in.ReadValue()
	if value.Kind() == jsontext.KindString && len(value) > len(`""`) {
		*p = "-"
	}
	return err
}

// knownAnnotations keeps those that rules read. Any other may hold the values, as kubectl's last-applied one does.
type knownAnnotations map[string]string

var annotationPrefixes = []string{
	"upfront.dev/in-use", "meta.helm.sh/release-", "helm.sh/hook",
	"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/hook",
}

func (a *knownAnnotations) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != jsontext.KindBeginObject {
		return in.SkipValue()
	}
	*a = knownAnnotations{}
	_, err := in.ReadToken()
	for err == nil {
		var name jsontext.Token
		name, err = in.ReadToken()
		if err != nil || name.Kind() == jsontext.KindEndObject {
			break
		}
		key, value := name.String(), ""
		if slices.ContainsFunc(annotationPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			err = jsonv2.UnmarshalDecode(in, &value)
			(*a)[key] = value
		} else {
			err = in.SkipValue()
		}
	}
	return err
}
