package workloads

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Inherited returns the waiver of the faults that a Pod, a ReplicaSet or a Job has from an owner which was admitted
// with them. Judged are the kinds that the same rules judge. A guard on Pods judges all workloads, by TemplateGuards.
func Inherited(judged []schema.GroupVersionKind) pipeline.Step {
	return func(ctx context.Context, j *pipeline.Judgment) error {
		object := j.Review.Object
		if !createdByController(j.Review) {
			return nil
		}
		kind, _ := Lookup(ownerOf(object).GroupVersionKind())
		isPod := j.Guard.Match.Kind == PodKind
		if kind.Makes != object.GetKind() || (!isPod && !slices.Contains(judged, kind.GroupVersionKind)) {
			return nil
		}
		source, err := readOwner(ctx, j.Facts, object)
		if source != nil && isPod {
			source, err = kind.podOf(ctx, j, "owner", source)
		}
		if source == nil || (isPod && j.Guard.Match.ObjectMismatch(source, nil) != "") {
			return err
		}
		// A fault that comes of its siblings, as under a quota, is not one that the owner was admitted with.
		inherited, err := j.Baseline(ctx, source, withoutLists{j.Facts, j.Guard.Match.Kind.GroupKind()})
		for i, f := range j.Findings {
			if slices.ContainsFunc(inherited, sameRuleAndField(f)) {
				j.Findings[i].Waive("its " + kind.Kind + " was admitted with this fault")
			}
		}
		return err
	}
}

// Exceptions applies those of the object, and of the workloads of whose template it
// was made: a Pod's ReplicaSet, and that one's Deployment. Only a controller's word counts for that.
func Exceptions(ctx context.Context, j *pipeline.Judgment) error {
	r := j.Review
	// For a workload's pod these are two objects, and an exception may name either.
	covered := []*unstructured.Unstructured{j.Object, r.Object}
	if owners.MakerOf(r.Object) != owners.Workload || (!r.Audited && !isController(r.User)) || !mayBeExcepted(j) {
		return j.WaiveExcepted(ctx, covered...)
	}
	named := ownerOf(r.Object)
	covered = append(covered, named)
	if slices.ContainsFunc(Kinds, func(k Kind) bool { return k.Makes == named.GetKind() }) {
		owner, err := readOwner(ctx, j.Facts, r.Object)
		if err != nil {
			return fmt.Errorf("reading its owner: %w", err)
		}
		if owner != nil && owners.MakerOf(owner) == owners.Workload {
			covered = append(covered, ownerOf(owner))
		}
	}
	return j.WaiveExcepted(ctx, covered...)
}

// mayBeExcepted spares the read of an owner where no exception names the rule of any finding.
func mayBeExcepted(j *pipeline.Judgment) bool {
	return slices.ContainsFunc(j.Findings, func(f finding.Finding) bool {
		names := func(e v1alpha1.PolicyException) bool { return glob.Any(e.Spec.Rules, f.Rule) }
		return slices.ContainsFunc(j.Review.Exceptions, names)
	})
}

// ownerOf returns as much of object's controller as its owner reference tells.
func ownerOf(object *unstructured.Unstructured) *unstructured.Unstructured {
	reference := metav1.GetControllerOf(object)
	owner := untyped.Object(schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind))
	owner.SetNamespace(object.GetNamespace())
	owner.SetName(reference.Name)
	owner.SetUID(reference.UID)
	return owner
}

// readOwner reads the controller that object has. It returns nil if that has gone, or may not be read.
func readOwner(
	ctx context.Context, source facts.Source, object *unstructured.Unstructured,
) (none *unstructured.Unstructured, _ error) {
	named := ownerOf(object)
	need := contract.ObjectNeed(named.GroupVersionKind(), named.GetNamespace(), named.GetName())
	need.Live = true
	owner, err := facts.Get(ctx, source, need)
	if apierrors.IsForbidden(err) || (owner != nil && owner.GetUID() != named.GetUID()) {
		return none, nil
	}
	return owner, err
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

// Rollback is the waiver that lets `kubectl rollout undo` pass.
// Whoever rolls back is mending an outage, and may mend the rest next.
func (k Kind) Rollback(ctx context.Context, j *pipeline.Judgment) error {
	return k.waiveRollback(ctx, j, j.Findings)
}

func (k Kind) waiveRollback(ctx context.Context, j *pipeline.Judgment, findings finding.List) error {
	if k.History.Empty() || !j.Guard.Mode.Enforces() || j.OldObject == nil || !findings.Refuses() {
		return nil
	}
	workload := j.Object
	selected, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "selector", "matchLabels")
	need := contract.ObjectNeed(k.History, workload.GetNamespace(), "")
	need.ListSelector = labels.Set(selected).String()
	need.Live = true
	revisions, err := j.Facts.Objects(ctx, need)
	if err != nil {
		return fmt.Errorf("reading its earlier revisions: %w", err)
	}
	wanted := templateAt(workload.Object, "spec", "template")
	isWanted := func(revision map[string]any) bool {
		return metav1.IsControlledBy(&unstructured.Unstructured{Object: revision}, workload) &&
			equality.Semantic.DeepEqual(templateAt(revision, k.historyTemplate...), wanted)
	}
	if revisions != nil && wanted != nil && slices.ContainsFunc(revisions.Items, isWanted) {
		findings.WaiveAlsoIn(findings, "this returns to an earlier revision")
	}
	return nil
}

// templateAt returns a pod template without the label that a Deployment's controller adds, or nil.
func templateAt(object map[string]any, path ...string) *corev1.PodTemplateSpec {
	value, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	fields, isObject := value.(map[string]any)
	template := &corev1.PodTemplateSpec{}
	if !isObject || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, template) != nil {
		return nil
	}
	delete(template.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return template
}
