package rehearsal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// maxStatefulName bounds a StatefulSet's name. A rule tells of a longer one, in better words than the API server's.
const maxStatefulName = 52

// Workload is one of Kubernetes' own, as its author has written it.
type Workload struct {
	// OldObject is nil unless it is an update.
	Object, OldObject *unstructured.Unstructured
	// Template is where it has its pod's.
	Template fieldpath.Path
	// Ignores reports whether a rejection of the trial pod will not hold for the real ones.
	Ignores func(rejection error) bool
}

// RunWorkload dry-runs a workload's pod. On an update, an unchanged pod is not tried, and before has the old one's faults.
func RunWorkload(ctx context.Context, live client.Client, w Workload) (found, before finding.List, err error) {
	pod, err := authoredPod(w.Object)
	var oldPod *corev1.Pod
	if err == nil && w.OldObject != nil {
		oldPod, err = authoredPod(w.OldObject)
	}
	if err != nil || equality.Semantic.DeepEqual(pod, oldPod) {
		return nil, nil, err
	}
	found, err = w.try(ctx, live, w.Object, pod)
	if err == nil && oldPod != nil && found.Refuses() {
		before, err = w.try(ctx, live, w.OldObject, oldPod)
	}
	return found, before, err
}

// PodOf returns the pod that a workload's controller would create, or nil if the workload could not be stored.
func PodOf(workload *unstructured.Unstructured) *unstructured.Unstructured {
	pod, err := authoredPod(workload)
	if err != nil {
		return nil
	}
	pod.SetGroupVersionKind(podKind)
	defaultPod(&pod.Spec)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	if err != nil {
		return nil
	}
	return &unstructured.Unstructured{Object: content}
}

// defaultPod sets what the API server gives a Pod, and no template.
func defaultPod(spec *corev1.PodSpec) {
	spec.ServiceAccountName = account(spec)
	spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, new(corev1.DefaultEnableServiceLinks))
	for _, containers := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
		for i := range containers {
			if resources := &containers[i].Resources; len(resources.Limits) > 0 {
				requests := maps.Clone(resources.Limits)
				maps.Copy(requests, resources.Requests)
				resources.Requests = requests
			}
		}
	}
}

func authoredPod(workload *unstructured.Unstructured) (*corev1.Pod, error) {
	typed, err := scheme.Scheme.New(workload.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(workload.Object, typed); err != nil {
		return nil, err
	}
	if set, isStateful := typed.(*appsv1.StatefulSet); isStateful && len(set.Name) > maxStatefulName {
		set.Name = "sample"
	}
	pod, _ := podOf(typed.(client.Object))
	if pod == nil {
		return nil, fmt.Errorf("a %s has no pod template", workload.GetKind())
	}
	return pod, nil
}

func (w Workload) try(
	ctx context.Context, live client.Client, workload *unstructured.Unstructured, pod *corev1.Pod,
) (finding.List, error) {
	findings, _, err := podTrial{
		client: client.NewDryRunClient(live),
		subject: subject{
			label: "its pods",
			locate: func(field fieldpath.Path) fieldpath.Path {
				return slices.Concat(w.Template, field).Existing(workload.Object)
			},
			ignores: w.Ignores,
		},
		expected: func(kind schema.GroupVersionKind, name string) bool {
			return kind == accountKind && name == defaultAccount
		},
	}.run(ctx, pod)
	for i := range findings {
		if findings[i].Rule == finding.RulePodSecurity {
			findings[i].Rule = finding.RuleInvalidChild
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		// The pods that an update replaces may be what fills the quota.
		return f.Rule == finding.RuleQuotaFull && workload.GetGeneration() > 1
	}), err
}
