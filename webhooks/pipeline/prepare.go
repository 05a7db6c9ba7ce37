package pipeline

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/sample"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/facts"
)

// prepare selects the guards, and brings the object to the form in which a validating webhook gets it.
func prepare(ctx context.Context, request Request, source *facts.Memo) (r *Review, err error) {
	r = &Review{Request: request, facts: source}
	r.Guards, r.findings, err = matching(ctx, source, &r.Request)
	if err != nil || len(r.Guards) == 0 {
		return r, err
	}
	if !r.Mutated {
		if err := r.mutate(ctx); err != nil {
			return nil, err
		}
	}
	if r.Object.GetName() == "" && r.Object.GetGenerateName() != "" {
		r.Object = r.Object.DeepCopy()
		r.Object.SetName(sample.Name(r.Object.GetGenerateName()))
	}
	return r, nil
}

// Defaulted returns a copy of the request's object as admission would leave it: named and defaulted.
func (p *Pipeline) Defaulted(ctx context.Context, request Request) (*unstructured.Unstructured, error) {
	request.Mutated = false
	r, err := prepare(ctx, request, facts.Memoize(p.Facts))
	if err != nil {
		return nil, err
	}
	if r.Object == request.Object {
		return r.Object.DeepCopy(), nil
	}
	return r.Object, nil
}

// mutate does the work of the mutating webhooks and of the API server's schema check on a copy of the object.
func (r *Review) mutate(ctx context.Context) error {
	object, definer := r.Object.DeepCopy(), withCRD(r.Guards)
	faults := checkSchema(ctx, definer, object, r.OldObject)
	crdschema.RemoveMistyped(object.Object, faults)
	_, ignored, err := setEnforcedDefaults(ctx, &r.Request, object)
	if err != nil {
		return err
	}
	if len(r.Guards) > 1 {
		// A user's default may break the schema. What is absent has been found, or has been removed.
		isAbsent := func(f crdschema.Fault) bool {
			return f.Value == nil || slices.ContainsFunc(faults, func(removed crdschema.Fault) bool {
				return removed.Mistyped && removed.Path.HasPrefix(f.Path)
			})
		}
		added := slices.DeleteFunc(checkSchema(ctx, definer, object, r.OldObject), isAbsent)
		crdschema.RemoveMistyped(object.Object, added)
		faults = append(faults, added...)
	}
	r.Object = object
	r.findings = append(r.findings, ignored...)
	// A default may supply a required field.
	r.faults = slices.DeleteFunc(faults, func(f crdschema.Fault) bool {
		_, filled := f.Path.Lookup(object.Object)
		return filled && f.Value == nil && !f.Mistyped
	})
	return nil
}

// prepare gives the judgment the objects as its guard sees them. Object is nil if there is nothing to judge.
func (j *Judgment) prepare(ctx context.Context) (err error) {
	r, guard := j.Review, j.Guard
	if guard.Hooks.Prepare != nil {
		j.faults = nil
		return guard.Hooks.Prepare(ctx, j)
	}
	// Rules always see their own defaults, even those that no webhook sets.
	if (r.Mutated || !guard.Mode.Enforces()) && !r.Deletes {
		j.Object, err = guard.WithDefaults(ctx, &r.Request, r.Object)
	}
	if err != nil || r.OldObject == nil {
		return err
	}

	old := r.OldObject
	if !r.Mutated && guard.CRD != nil {
		old = old.DeepCopy()
		j.oldFaults = checkSchema(ctx, guard, old, nil)
		crdschema.RemoveMistyped(old.Object, j.oldFaults)
	}
	// It gets only this guard's defaults, so that what another's would add counts as a change.
	j.OldObject, err = guard.WithDefaults(ctx, &r.Request, old)
	switch {
	case err != nil || !guard.Match.SpecOnly || !sameSpec(j.Object, j.OldObject):
	case j.firstAdmission():
		j.OldObject = nil
	case len(r.faults) == 0:
		j.Object = nil
	}
	return err
}

// checkSchema finds nothing without a guard that defines the kind.
func checkSchema(ctx context.Context, definer *Guard, object, old *unstructured.Unstructured) []crdschema.Fault {
	if definer == nil {
		return nil
	}
	defer metrics.ObserveStep(definer.Match.Kind.Kind, "schema", time.Now())
	return definer.CRD.Schema().Validate(ctx, object, old)
}

// withoutRemoved drops what rules say of values that they never saw, or of a map that is empty without them.
func withoutRemoved(findings finding.List, faults []crdschema.Fault) finding.List {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(faults, func(fault crdschema.Fault) bool {
			removed := fault.Removed()
			left, isObject := f.Value.(map[string]any)
			emptied := isObject && len(left) == 0 && removed.HasPrefix(f.Path)
			return fault.Mistyped && (f.Path.HasPrefix(removed) || emptied)
		})
	})
}

// withSchemaFaults adds the faults that no rule has told, in its more helpful words.
func withSchemaFaults(findings finding.List, faults []crdschema.Fault) finding.List {
	ofRules := findings
	for _, fault := range faults {
		told := slices.ContainsFunc(ofRules, func(f finding.Finding) bool {
			return f.Severity == finding.Error && slices.Equal(f.Path, fault.Path)
		})
		if !told {
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}
