package gatekeeper

import (
	"cmp"
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// violations returns the messages for one object of a suite.
func (in inventory) violations(ctx context.Context, p *v1alpha1.Policy, request pipeline.Request) ([]string, error) {
	var messages []string
	guardOf, faults := guards.Unrestricted(p)
	if len(faults) > 0 {
		return nil, errors.New(faults[0].String())
	}
	if guard := guardOf(request.Object.GroupVersionKind()); guard != nil {
		guard.Rules = recording{Rules: guard.Rules, messages: &messages}
		request.Guards = []*pipeline.Guard{guard}
	}
	findings, err := (&pipeline.Pipeline{Facts: in}).Judge(ctx, request)
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Subject.Kind == "Namespace" }) {
		return nil, errors.New("the Constraint has a namespaceSelector, and the object's Namespace is not in the inventory")
	}
	return messages, err
}

// recording notes every violation. A verdict has each message once, but gator counts repeats with other details.
type recording struct {
	pipeline.Rules
	pipeline.Evaluation

	messages *[]string
}

func (r recording) Start(review engine.Review) (_ pipeline.Evaluation, err error) {
	r.Evaluation, err = r.Rules.Start(review)
	return r, err
}

func (r recording) Findings(ctx context.Context) (finding.List, error) {
	findings, err := r.Evaluation.Findings(ctx)
	for _, f := range findings {
		*r.messages = append(*r.messages, f.Message)
	}
	return nil, err
}

// requestOf takes a plain object as an audit would, and an AdmissionReview as the webhook would.
func requestOf(object *manifest.Object) (request pipeline.Request, _ error) {
	if object.GroupVersionKind().Group != admissionv1.GroupName {
		return pipeline.Request{Object: object.Unstructured, Audited: true, Mutated: true}, nil
	}
	review, err := decode[admissionv1.AdmissionReview](object)
	if err != nil || review.Request == nil {
		return request, cmp.Or(err, errors.New("the AdmissionReview has no request"))
	}
	call := review.Request
	deletes := call.Operation == admissionv1.Delete
	request = pipeline.Request{Call: call, User: call.UserInfo, Deletes: deletes, Mutated: true}
	objectOf := func(raw runtime.RawExtension) (decoded *unstructured.Unstructured) {
		if raw.Raw != nil {
			decoded = &unstructured.Unstructured{}
			err = cmp.Or(err, decoded.UnmarshalJSON(raw.Raw))
		}
		return decoded
	}
	request.Object, request.OldObject = objectOf(call.Object), objectOf(call.OldObject)
	if deletes {
		request.Object, request.OldObject = request.OldObject, nil
	}
	if request.Object == nil {
		return request, errors.New("the AdmissionReview has no object to judge")
	}
	return request, err
}

// inventory is a facts.Source with a case's objects. A template asks for nothing else.
type inventory struct {
	facts.Source

	objects []*manifest.Object
}

func (in inventory) kinds() (kinds []v1alpha1.Kind) {
	for _, object := range in.objects {
		if kind := fromGVK(object.GroupVersionKind()); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (in inventory) Objects(_ context.Context, need contract.ObjectsNeed) (found *contract.Objects, _ error) {
	for _, object := range in.objects {
		if object.GroupVersionKind() == need.GroupVersionKind() && (need.Name == "" || need.Name == object.GetName()) {
			found = cmp.Or(found, &contract.Objects{})
			found.Items = append(found.Items, object.Object)
		}
	}
	return found, nil
}
