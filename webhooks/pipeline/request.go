package pipeline

import (
	"context"
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// Request is an object, and what to judge it by.
type Request struct {
	// Guards are those of the object's kind, in the order in which their defaults apply.
	Guards     []*Guard
	Exceptions []v1alpha1.PolicyException
	// Writers, if set, returns the kinds that have Secrets and ConfigMaps written.
	Writers func() []facts.Writer

	Object *unstructured.Unstructured
	// OldObject is nil unless the request is an update.
	OldObject *unstructured.Unstructured
	User      authenticationv1.UserInfo
	DryRun    bool
	Class     Class
	// Deletes says that the request deletes Object, and Audited that nobody is submitting it.
	Deletes, Audited bool
	// Complete says that nothing else is about to be applied. MayWrite, if set, then
	// names what could still make an absent object, or returns "".
	Complete bool
	MayWrite func(absent finding.Subject) string
	// HasNone, if set, reports whether the rules would get no object for a need. It must not wait for a read.
	HasNone func(context.Context, contract.ObjectsNeed) bool
	// Mutated says that the object has been through the mutating webhooks and the API server's schema check.
	Mutated bool
	// Call is what the API server has sent, if it has.
	Call *admissionv1.AdmissionRequest
	// Trace, if set, is told how the verdict comes about.
	Trace *Trace
}

// Operation is what the request does. A stored object is judged as if it were created.
func (r *Request) Operation() admissionv1.Operation {
	switch {
	case r.Deletes:
		return admissionv1.Delete
	case r.OldObject != nil:
		return admissionv1.Update
	}
	return admissionv1.Create
}

// Class is what a request means for a built-in guard.
type Class int

const (
	// Ordinary is a create, or an update that is ratcheted as each guard says.
	Ordinary Class = iota
	// SpecUnchanged is an update that leaves the spec as it is.
	SpecUnchanged
	// FirstAdmission is an update that stamps an object which was stored without
	// admission. It must pass as a new object would, and is not ratcheted.
	FirstAdmission
)

// classify tells the class of a request. Object carries the stamp that it would be stored with.
func classify(key keyring.Key, guards []*Guard, object, old *unstructured.Unstructured) Class {
	if old == nil {
		return Ordinary
	}
	unchanged := sameSpec(object, old)
	switch {
	case unchanged && stamp.SameClaim(object, old):
		// This spares the usual relabelling two digests.
		return SpecUnchanged
	case slices.ContainsFunc(guards, (*Guard).Converges) && !stamp.Valid(key, old) && stamp.Valid(key, object):
		return FirstAdmission
	case unchanged:
		return SpecUnchanged
	}
	return Ordinary
}

func sameSpec(a, b *unstructured.Unstructured) bool {
	return reflect.DeepEqual(a.Object["spec"], b.Object["spec"])
}

// Target is a served kind, and the guards that judge its stored objects.
type Target struct {
	Resource discovery.Resource
	Guards   []*Guard
}

// Scope is all that stored objects are judged by.
type Scope struct {
	Targets map[schema.GroupVersionKind]Target
	// Unseen has the guards of the kinds that may have objects, but cannot be listed, as when their discovery has failed.
	Unseen     map[schema.GroupVersionKind][]*Guard
	Exceptions []v1alpha1.PolicyException
	Writers    []facts.Writer
}

// Request returns the request that has guard judge a stored object. The caller adds the object.
func (s *Scope) Request(guard *Guard) Request {
	writers := func() []facts.Writer { return s.Writers }
	return Request{Guards: []*Guard{guard}, Exceptions: s.Exceptions, Writers: writers, Audited: true}
}

// Selects returns those of the request's guards that would judge its object. If that depends on
// the labels of a namespace that is unknown, the guard is left out, and the answer is not complete.
func (p *Pipeline) Selects(ctx context.Context, request Request) (guards []*Guard, complete bool, err error) {
	guards, unknown, err := matching(ctx, p.Facts, &request)
	return guards, len(unknown) == 0, err
}
