package pipeline

import (
	"context"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/stamp"
)

// setPolicyDefaults applies the defaults of users' policies.
func (a *Admission) setPolicyDefaults(ctx context.Context, request Request) (verdict Verdict, err error) {
	request.Guards, _, err = matching(ctx, a.Pipeline.Facts, &request)
	if err == nil {
		verdict.Patch, verdict.Findings, err = setEnforcedDefaults(ctx, &request, request.Object)
	}
	return verdict, err
}

// mutate defaults and stamps a built-in kind, and answers for its schema.
func (a *Admission) mutate(ctx context.Context, request Request) (Verdict, error) {
	guard, old := withCRD(request.Guards), request.OldObject
	if guard == nil {
		// The kind is only guarded. This call comes from a configuration that is being replaced.
		return Verdict{}, nil
	}
	if old != nil && sameSpec(request.Object, old) && !resubmits(request) && crdschema.ValidMetadata(request.Object) {
		return Verdict{Patch: setStamp(request.Object, a.keptStamp(request.Object, old))}, nil
	}

	object := request.Object.DeepCopy()
	patch, _, err := guard.setDefaults(ctx, &request, object)
	faulty := err != nil || len(checkSchema(ctx, guard, object, nil)) > 0
	if err == nil && guard.Converges() {
		var earned string
		earned, err = a.earnedStamp(ctx, request, guard, object)
		patch = append(patch, setStamp(object, earned)...)
	}
	if faulty {
		// The API server checks the schema next, and would report that fault alone.
		// Defaults can fail on a mistyped value, which the whole verdict names.
		request.Class = classify(a.Key, request.Guards, object, old)
		if findings, err := a.Pipeline.Judge(ctx, request); err != nil || findings.Refuses() {
			a.grantPrivateHints(ctx, request, findings)
			return Verdict{Judged: true, Findings: findings}, err
		}
	}
	return Verdict{Patch: patch}, err
}

// resubmits reports whether an update asks to be judged as a create. It takes a
// deliberate change, or an admin's relabelling would admit a stored object.
func resubmits(request Request) bool {
	if request.OldObject == nil {
		return false
	}
	value := request.Object.GetAnnotations()[stamp.ResubmitAnnotation]
	return value != "" && value != request.OldObject.GetAnnotations()[stamp.ResubmitAnnotation]
}

// keptStamp is the stamp for an unchanged spec, which an update can neither gain nor lose.
func (a *Admission) keptStamp(object, old *unstructured.Unstructured) string {
	if object.GetGenerateName() != old.GetGenerateName() && stamp.Valid(a.Key, old) {
		return stamp.For(a.Key, object)
	}
	return stamp.Of(old)
}

// earnedStamp returns the stamp that the defaulted object will have earned if the validator admits it, or "".
func (a *Admission) earnedStamp(
	ctx context.Context, request Request, guard *Guard, object *unstructured.Unstructured,
) (string, error) {
	if !a.Validated(ctx, guard.Match.Kind) {
		return "", nil
	}
	earned, old := stamp.For(a.Key, object), request.OldObject
	if old == nil || resubmits(request) || stamp.Valid(a.Key, old) {
		return earned, nil
	}

	// The stored object was never admitted. An edit that mends it earns a stamp;
	// any other is ratcheted as usual, and leaves it unconverged.
	if defaulted, err := guard.WithDefaults(ctx, &request, old); err != nil || sameSpec(object, defaulted) {
		return "", err
	}
	request.Guards, request.Object = []*Guard{guard}, object.DeepCopy()
	setStamp(request.Object, earned)
	request.Class = classify(a.Key, request.Guards, request.Object, old)
	if findings, err := a.Pipeline.Judge(ctx, request); err != nil || findings.Refuses() {
		return "", err
	}
	return earned, nil
}

// setStamp gives object the stamp value, or none if value is "", and returns the same change as a patch.
func setStamp(object *unstructured.Unstructured, value string) []jsonpatch.Operation {
	path := fieldpath.New("metadata", "annotations", stamp.Annotation)
	current, present := path.Lookup(object.Object)
	parent, _ := path[:len(path)-1].Lookup(object.Object)
	annotations, _ := parent.(map[string]any)
	switch {
	case !present && value == "", current == value:
		return nil
	case !present:
		return fill(object.Object, path, value)
	case value == "":
		delete(annotations, stamp.Annotation)
		return []jsonpatch.Operation{jsonpatch.NewOperation("remove", path.Pointer(), nil)}
	}
	annotations[stamp.Annotation] = value
	return []jsonpatch.Operation{jsonpatch.NewOperation("replace", path.Pointer(), value)}
}
