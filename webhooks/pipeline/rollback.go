package pipeline

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// excuseRollback lets `kubectl rollout undo` pass. Whoever rolls back is mending an outage, and may mend the rest next.
func (j *judgment) excuseRollback(ctx context.Context, findings finding.List) error {
	if j.guard.Ratchet != RatchetRevisions || j.guard.Action != Enforce || j.old == nil || !findings.Refuses() {
		return nil
	}
	workload := j.current.object
	history, at := appsv1.SchemeGroupVersion.WithKind("ControllerRevision"), []string{"data", "spec", "template"}
	if workload.GetKind() == "Deployment" {
		history.Kind, at = "ReplicaSet", at[1:]
	}
	need := contract.ObjectNeed(history, workload.GetNamespace(), "")
	selected, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "selector", "matchLabels")
	need.Selector, need.Live = labels.Set(selected).String(), true
	revisions, err := j.facts.Objects(ctx, need)
	if err != nil {
		return fmt.Errorf("reading its earlier revisions: %w", err)
	}
	wanted := templateAt(workload.Object, "spec", "template")
	if revisions != nil && wanted != nil && slices.ContainsFunc(revisions.Items, func(revision map[string]any) bool {
		return metav1.IsControlledBy(&unstructured.Unstructured{Object: revision}, workload) && equality.Semantic.DeepEqual(templateAt(revision, at...), wanted)
	}) {
		excuse(findings, findings, func(finding.Finding) string { return "this returns to an earlier revision" })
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
