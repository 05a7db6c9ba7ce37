package engine

import (
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine/regoplan"
)

// Review is what a policy is told of a request.
type Review struct {
	Object map[string]any
	// OldObject is nil unless the request is an update.
	OldObject map[string]any
	DryRun    bool
	User      authenticationv1.UserInfo
	// Fresh says that the update would admit an object that never was.
	Fresh bool
	// Stored says that nobody is submitting the object, as in an audit.
	Stored bool
	// Deletes says that the request deletes Object.
	Deletes bool
	// Call is what the API server has sent, if it has.
	Call *admissionv1.AdmissionRequest
	// Conversions, if set, is shared by the reviews of one request.
	Conversions *Conversions
}

// Input is a Review as Rego values, converted once for all the steps. It remembers
// what one step has evaluated for the next, so it serves one policy and one goroutine.
type Input struct {
	term *ast.Term
	// data is the base document, an object. It is empty if it is nil.
	data  *ast.Term
	cache regoplan.Cache
	// spent is how much of the memory budget the steps so far have taken.
	spent int
	// asked is the needs document as last evaluated, and needs its decoded form.
	asked *ast.Term
	needs contract.Needs
}

// Input converts review, and adds the policy's parameters.
func (p *Policy) Input(review Review) (*Input, error) {
	object, objectErr := review.Conversions.convert(review.Object)
	user, userErr := ast.InterfaceToValue(map[string]any{"username": review.User.Username, "groups": review.User.Groups})
	var old ast.Value
	var oldErr error
	operation := "CREATE"
	if review.OldObject != nil {
		operation = "UPDATE"
		old, oldErr = review.Conversions.convert(review.OldObject)
	}
	if review.Deletes {
		operation = "DELETE"
	}
	if err := errors.Join(objectErr, userErr, oldErr); err != nil {
		return nil, fmt.Errorf("converting the request for Rego: %w", err)
	}
	fields := ast.NewObject(
		item("object", ast.NewTerm(object)), item("operation", ast.InternedTerm(operation)), item("user", ast.NewTerm(user)),
		item("dry_run", ast.InternedTerm(review.DryRun)), item("fresh", ast.InternedTerm(review.Fresh)), item("stored", ast.InternedTerm(review.Stored)),
		item(factsField, ast.NewTerm(ast.InternedEmptyObjectValue)), item("parameters", ast.NewTerm(p.parameters)),
	)
	if old != nil {
		fields.Insert(ast.InternedTerm("old_object"), ast.NewTerm(old))
	}
	return &Input{term: ast.NewTerm(fields), data: p.data}, nil
}

const factsField = "facts"

// WithFacts returns a copy of the input whose input.facts is gathered.
func (in *Input) WithFacts(gathered *contract.Facts) (*Input, error) {
	value, err := factsValue(gathered)
	if err != nil {
		return nil, fmt.Errorf("converting facts for Rego: %w", err)
	}
	fields := ast.NewObject()
	in.term.Value.(ast.Object).Foreach(fields.Insert)
	fields.Insert(ast.InternedTerm(factsField), ast.NewTerm(value))
	next := *in
	next.term, next.cache = ast.NewTerm(fields), in.cache.Without(factsField)
	return &next, nil
}
