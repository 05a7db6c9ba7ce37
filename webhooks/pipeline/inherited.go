package pipeline

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// excuseInherited excuses the faults that a Pod, a ReplicaSet or a Job has from its owner, which was admitted with them.
func (j *judgment) excuseInherited(ctx context.Context) error {
	if len(j.guard.OwnerKinds) == 0 || !j.review.byController() {
		return nil
	}
	object := j.review.Object
	owner := metav1.GetControllerOf(object)
	if !slices.Contains(j.guard.OwnerKinds, owner.Kind) {
		return nil
	}
	source, err := j.controllerOf(ctx, object)
	if source == nil {
		return err
	}
	if object.GetKind() == "Pod" {
		if source, err = j.podOf(ctx, "owner", source); source == nil || j.guard.Match.objectMismatch(source, nil) != "" {
			return err
		}
	}
	// A fault that comes of its siblings, as under a quota, is not one that the owner was admitted with.
	alone := facts.Memoize(withoutLists{j.facts, j.guard.Match.Kind.GroupKind()})
	inherited := &judgment{review: j.review, guard: j.guard, facts: alone, current: subject{object: source}, isBaseline: true}
	err = inherited.run(ctx, gather, evaluate)
	for i, f := range j.findings {
		if f.Severity == finding.Error && slices.ContainsFunc(inherited.findings, sameRuleAndField(f)) {
			soften(&j.findings[i], "its "+owner.Kind+" was admitted with this fault")
		}
	}
	return err
}

// controllerOf reads the controller that object has. It returns nil if that has gone, or may not be read.
func (j *judgment) controllerOf(ctx context.Context, object *unstructured.Unstructured) (none *unstructured.Unstructured, _ error) {
	owner := metav1.GetControllerOf(object)
	need := contract.ObjectNeed(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind), object.GetNamespace(), owner.Name)
	need.Live = true
	found, err := j.facts.Objects(ctx, need)
	if apierrors.IsForbidden(err) {
		return none, nil
	}
	if err != nil || found == nil || len(found.Items) == 0 {
		return none, err
	}
	if stored := (&unstructured.Unstructured{Object: found.Items[0]}); stored.GetUID() == owner.UID {
		return stored, nil
	}
	return none, nil
}

// makers names the workloads whose exceptions hold for the object, since it was made of their template:
// a Pod's ReplicaSet, and that one's Deployment. Anybody can write an owner, so only a controller's word counts.
func (j *judgment) makers(ctx context.Context) ([]*unstructured.Unstructured, error) {
	object := j.review.Object
	if owners.MakerOf(object) != owners.Workload || !j.mayBeExcepted() {
		return nil, nil
	}
	// A controller also updates what it has made, as to remove a finalizer.
	if asCreate := (Request{User: j.review.User, Object: object}); !j.review.Stored && !asCreate.byController() {
		return nil, nil
	}
	makers := []*unstructured.Unstructured{nameOfController(object)}
	if kind := makers[0].GetKind(); kind != "ReplicaSet" && kind != "Job" {
		return makers, nil
	}
	owner, err := j.controllerOf(ctx, object)
	if owner != nil && owners.MakerOf(owner) == owners.Workload {
		makers = append(makers, nameOfController(owner))
	}
	return makers, err
}

// mayBeExcepted spares the read of an owner where no exception names the rule of any error.
func (j *judgment) mayBeExcepted() bool {
	return slices.ContainsFunc(j.findings, func(f finding.Finding) bool {
		return f.Severity == finding.Error &&
			slices.ContainsFunc(j.review.Exceptions, func(e v1alpha1.PolicyException) bool { return glob.Any(e.Spec.Rules, f.Rule) })
	})
}

// nameOfController returns as much of object's controller as an exception looks at.
func nameOfController(object *unstructured.Unstructured) *unstructured.Unstructured {
	owner, named := metav1.GetControllerOf(object), &unstructured.Unstructured{}
	named.SetAPIVersion(owner.APIVersion)
	named.SetKind(owner.Kind)
	named.SetNamespace(object.GetNamespace())
	named.SetName(owner.Name)
	return named
}

// withoutLists is a source that does not know which objects of a kind there are.
type withoutLists struct {
	facts.Source

	kind schema.GroupKind
}

func (s withoutLists) Objects(ctx context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	if need.Name == "" && need.GroupVersionKind().GroupKind() == s.kind {
		return unknown, nil
	}
	return s.Source.Objects(ctx, need)
}
