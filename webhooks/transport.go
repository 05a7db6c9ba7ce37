package webhooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	jsonv2 "github.com/go-json-experiment/json"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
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
