package rehearsal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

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

// RunWorkload dry-runs the pod of a workload that its author has written. On an update, old is
// the stored workload: an unchanged pod is not tried, and before holds the faults of the old one.
// Excepted reports whether the workload has an exception for a rule, which its real pods will have too.
func RunWorkload(
	ctx context.Context, live client.Client, workload, old *unstructured.Unstructured, excepted func(rule string) bool,
) (found, before finding.List, err error) {
	pod, err := authoredPod(workload)
	if err != nil {
		return nil, nil, err
	}
	var oldPod *corev1.Pod
	if old != nil {
		oldPod, err = authoredPod(old)
		if err != nil || equality.Semantic.DeepEqual(pod, oldPod) {
			return nil, nil, err
		}
	}
	found, err = tryAuthored(ctx, live, workload, pod, excepted)
	if err == nil && old != nil && found.Refuses() {
		before, err = tryAuthored(ctx, live, old, oldPod, excepted)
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

// TemplatePath is where a workload has its pod's template.
func TemplatePath(workload *unstructured.Unstructured) fieldpath.Path {
	if workload.GetKind() == "CronJob" {
		return fieldpath.New("spec", "jobTemplate", "spec", "template")
	}
	return fieldpath.New("spec", "template")
}

// RefusedByPolicy reports whether a message of the API server is the refusal of one of the users' policies.
func RefusedByPolicy(message string) bool {
	return strings.Contains(message, `.policies.upfront.dev" denied the request`) && strings.Contains(message, " problem")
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

// constraintRule finds the rules of imported Constraints in a refusal.
var constraintRule = regexp.MustCompile(`\[([^\s\[\]]+/` + finding.RuleViolation + `)\]`)

// refusesRealPods reports whether a Constraint in a Policy's refusal has no exception.
// Any other Policy on Pods judges the workload itself, and may waive.
func refusesRealPods(refusal string, excepted func(rule string) bool) bool {
	matches := constraintRule.FindAllStringSubmatch(refusal, -1)
	return slices.ContainsFunc(matches, func(match []string) bool { return !excepted(match[1]) })
}

func tryAuthored(
	ctx context.Context, live client.Client, workload *unstructured.Unstructured, pod *corev1.Pod,
	excepted func(rule string) bool,
) (finding.List, error) {
	findings, _, err := podTrial{
		client: client.NewDryRunClient(live),
		subject: subject{
			label: "its pods",
			locate: func(field fieldpath.Path) fieldpath.Path {
				return slices.Concat(TemplatePath(workload), field).Existing(workload.Object)
			},
			ignores: func(message string) bool { return RefusedByPolicy(message) && !refusesRealPods(message, excepted) },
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
