package pipeline

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/facts"
)

// Judgment is one guard's part of a review. The steps fill it in.
type Judgment struct {
	Review *Review
	Guard  *Guard
	Facts  *facts.Memo

	// Object is as the guard's rules see it: named, defaulted and of the schema's types. So is OldObject, if any.
	Object, OldObject *unstructured.Unstructured
	User              authenticationv1.UserInfo
	// AsCreate keeps OldObject from the rules, though not from the waivers.
	AsCreate bool
	Findings finding.List

	// These are the schema's faults in the two objects.
	faults, oldFaults []crdschema.Fault
	// isBaseline marks a judgment that only serves a waiver.
	isBaseline bool
	gathered   *facts.Set
	// evaluation is nil if the object is past the limit on facts.
	evaluation Evaluation
}

func (j *Judgment) run(ctx context.Context, steps ...Step) error {
	for _, step := range steps {
		if err := step(ctx, j); err != nil {
			return err
		}
	}
	return nil
}

// firstAdmission reports whether the guard must judge an update as it would a new object.
func (j *Judgment) firstAdmission() bool {
	return j.Review.Class == FirstAdmission && j.Guard.Match.SpecOnly
}

// Baseline returns the findings that the guard has for the creation of another object, given the facts of source.
func (j *Judgment) Baseline(ctx context.Context, object *unstructured.Unstructured, source facts.Source) (finding.List, error) {
	return j.baseline(ctx, Judgment{Object: object, Facts: facts.Memoize(source)})
}

// baseline judges the objects of other. A fact that it could not read is an error, since it may hide a finding.
func (j *Judgment) baseline(ctx context.Context, other Judgment) (finding.List, error) {
	other.Review, other.Guard, other.User = j.Review, j.Guard, j.User
	other.AsCreate = j.AsCreate
	other.isBaseline = true
	err := other.run(ctx, gather, evaluate)
	if err == nil && j.Findings.Err() == nil {
		err = other.Findings.Err()
	}
	return other.Findings, err
}

// oldFindings judges the stored object as a create, with every access granted.
func (j *Judgment) oldFindings(ctx context.Context) (finding.List, error) {
	findings, err := j.baseline(ctx, Judgment{Object: j.OldObject, faults: j.oldFaults, Facts: j.Facts.WithAllAccess()})
	if err != nil {
		return nil, fmt.Errorf("judging the stored object: %w", err)
	}
	return findings, nil
}

// withAllAccess returns the findings that the request would have if no access check failed.
func (j *Judgment) withAllAccess(ctx context.Context) (finding.List, error) {
	if j.gathered.AllAccessGranted() {
		return j.Findings, nil
	}
	return j.baseline(ctx, Judgment{
		Object: j.Object, OldObject: j.OldObject, faults: j.faults, Facts: j.Facts.WithAllAccess(),
	})
}
