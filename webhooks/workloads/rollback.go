package workloads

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
	"upfront.dev/upfront/webhooks/pipeline"
)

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
