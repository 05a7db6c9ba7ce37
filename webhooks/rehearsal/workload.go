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

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/untyped"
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

// RunWorkload dry-runs a workload's pod. An update tries only a changed pod, and before has the old one's faults.
func RunWorkload(ctx context.Context, live Client, w Workload) (found, before finding.List, err error) {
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
	if err := untyped.Into(workload.Object, typed); err != nil {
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
	ctx context.Context, live Client, workload *unstructured.Unstructured, pod *corev1.Pod,
) (finding.List, error) {
	findings, _, err := podTrial{
		client: dryRun{live},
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

// dependentTrials covers the pods and claims that Kubernetes' controllers will make
// of a workload. A workload is accepted even when they never will be.
func (r *rehearsal) dependentTrials(c child.Child, before client.Object) []trial {
	pod, replicas := podOf(c.Object)
	if pod == nil {
		return nil
	}
	// Scaling down must work even where the namespace no longer admits the pod.
	oldPod, oldReplicas := podOf(before)
	if equality.Semantic.DeepEqual(pod, oldPod) && replicas <= oldReplicas {
		return nil
	}
	set, isStateful := c.Object.(*appsv1.StatefulSet)

	trials := []trial{func(ctx context.Context) (finding.List, error) {
		pods := r.subject(c, fmt.Sprintf("the pods of %q", c.Object.GetName()), fieldpath.New("spec", "template"))
		findings, created, err := podTrial{client: r.client, subject: pods, expected: r.makes}.run(ctx, pod)
		// A pod that could be created has shown that its name is free. A sample's names are not the real ones.
		if err != nil || !isStateful || (created && replicas == 1) || c.Instances != nil {
			return findings, err
		}
		taken, err := r.takenPodNames(ctx, c, before)
		return slices.Concat(findings, taken), err
	}}
	if isStateful && before == nil {
		for i, claim := range claimsOf(set, pod) {
			trials = append(trials, func(ctx context.Context) (finding.List, error) {
				s := r.subject(c, fmt.Sprintf("claim %q", claim.Name), fieldpath.New("spec", "volumeClaimTemplates").At(i))
				// A StatefulSet uses the claim that it finds.
				return s.explain(client.IgnoreAlreadyExists(r.client.Create(ctx, claim)))
			})
		}
	}
	return trials
}

// makes reports whether an object is itself among the children.
func (r *rehearsal) makes(kind schema.GroupVersionKind, name string) bool {
	return slices.ContainsFunc(r.After, func(c child.Child) bool {
		made, err := r.client.GroupVersionKindFor(c.Object)
		return err == nil && made == kind && c.Object.GetName() == name
	})
}
