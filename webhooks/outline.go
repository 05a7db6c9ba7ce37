package webhooks

import (
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/webhooks/pipeline"
)

// withoutValues reads a review's objects as outlines. No value outlasts the decoder's own buffer.
var withoutValues = jsonv2.JoinOptions(untyped.AsKubernetes, jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(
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
		ManagedFields   []struct {
			Manager   string `json:"manager"`
			Operation string `json:"operation"`
		} `json:"managedFields,omitempty"`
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

// knownAnnotations keeps those that rules read. Any other may hold the values, as kubectl's last-applied one does,
// of which it keeps only that it is there.
type knownAnnotations map[string]string

var annotationPrefixes = []string{
	"upfront.dev/in-use", pipeline.IgnoreAnnotation, "meta.helm.sh/release-", "helm.sh/hook",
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
		if key == corev1.LastAppliedConfigAnnotation {
			(*a)[key] = ""
		}
	}
	return err
}
