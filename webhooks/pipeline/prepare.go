package pipeline

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/storage/names"

	"upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/facts"
)

// prepare selects the guards, and brings the object to the form in which a validating webhook gets it.
func prepare(ctx context.Context, request Request, source *facts.Memo) (r *review, err error) {
	r = &review{Request: request, facts: source}
	if r.Guards, r.findings, err = matching(ctx, source, &request); err != nil || len(r.Guards) == 0 {
		return r, err
	}
	if !r.Mutated {
		if err = r.mutate(ctx); err != nil {
			return nil, err
		}
	}
	if r.Object.GetName() == "" && r.Object.GetGenerateName() != "" {
		r.Object = r.Object.DeepCopy()
		r.Object.SetName(sampleName(r.Object.GetGenerateName()))
	}
	return r, nil
}

// Stored returns a copy of the request's object as admission would leave it: named and defaulted.
func (p *Pipeline) Stored(ctx context.Context, request Request) (*unstructured.Unstructured, error) {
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
func (r *review) mutate(ctx context.Context) error {
	object, definer := r.Object.DeepCopy(), withRole(r.Guards, RoleDefine)
	faults := checkSchema(definer, object)
	removeMistyped(object.Object, faults)
	_, ignored, err := setEnforcedDefaults(ctx, r.Request, object)
	if err != nil {
		return err
	}
	if len(r.Guards) > 1 {
		// A user's default may break the schema. What is absent has been found, or has been removed.
		added := slices.DeleteFunc(checkSchema(definer, object), func(f schema.Fault) bool { return f.Value == nil })
		removeMistyped(object.Object, added)
		faults = append(faults, added...)
	}
	// A default may supply a required field.
	r.Object, r.findings = object, append(r.findings, ignored...)
	r.faults = slices.DeleteFunc(faults, func(f schema.Fault) bool {
		_, filled := f.Path.Lookup(object.Object)
		return filled && f.Value == nil && !f.Mistyped
	})
	return nil
}

// sampleName has the length of the name that the API server would generate.
func sampleName(prefix string) string {
	return prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx"
}

// prepareFor returns the request as one guard sees it, or nil if that has nothing to judge.
func (r *review) prepareFor(ctx context.Context, guard *Guard) (j *judgment, err error) {
	j = &judgment{
		review: r, guard: guard, facts: r.facts, current: subject{r.Object, r.faults},
		firstAdmission: r.Class == FirstAdmission && guard.Origin == BuiltIn,
	}
	if guard.OfPods {
		return j.asPod(ctx)
	}
	// Rules always see their own defaults, even those that no webhook sets.
	if (r.Mutated || guard.Action != Enforce) && !r.Deletes {
		if j.current.object, err = withDefaults(ctx, r.Request, guard, r.Object); err != nil {
			return nil, err
		}
	}
	if r.OldObject == nil {
		return j, nil
	}

	j.old = &subject{object: r.OldObject}
	if !r.Mutated && guard.Role >= RoleDefine {
		j.old.object = r.OldObject.DeepCopy()
		j.old.faults = checkSchema(guard, j.old.object)
		removeMistyped(j.old.object.Object, j.old.faults)
	}
	// It gets only this guard's defaults, so that what another's would add counts as a change.
	if j.old.object, err = withDefaults(ctx, r.Request, guard, j.old.object); err != nil {
		return nil, err
	}
	if guard.Ratchet == RatchetSpec && sameSpec(j.current.object, j.old.object) {
		if j.firstAdmission {
			j.old = nil
		} else if len(r.faults) == 0 {
			return nil, nil //nolint:nilnil // There is nothing to judge.
		}
	}
	return j, nil
}
