package rehearsal

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/untyped"
)

const defaultAccount = "default"

var accountKind = corev1.SchemeGroupVersion.WithKind("ServiceAccount")

// reference is an object without which the API server creates no pod.
type reference struct {
	kind  schema.GroupVersionKind
	field string
	name  func(*corev1.PodSpec) string
	clear func(*corev1.PodSpec)
}

var references = []reference{
	{
		kind: accountKind, field: "serviceAccountName",
		name:  account,
		clear: func(pod *corev1.PodSpec) { pod.ServiceAccountName, pod.DeprecatedServiceAccount = "", "" },
	},
	{
		kind: schedulingv1.SchemeGroupVersion.WithKind("PriorityClass"), field: "priorityClassName",
		name:  func(pod *corev1.PodSpec) string { return pod.PriorityClassName },
		clear: func(pod *corev1.PodSpec) { pod.PriorityClassName, pod.Priority, pod.PreemptionPolicy = "", nil, nil },
	},
	{
		kind: nodev1.SchemeGroupVersion.WithKind("RuntimeClass"), field: "runtimeClassName",
		name:  func(pod *corev1.PodSpec) string { return ptr.Deref(pod.RuntimeClassName, "") },
		clear: func(pod *corev1.PodSpec) { pod.RuntimeClassName, pod.Overhead = nil, nil },
	},
}

func account(pod *corev1.PodSpec) string {
	return cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, defaultAccount)
}

// LacksReference reports whether the API server would reject pod for an object that it names.
func LacksReference(ctx context.Context, server Client, pod *corev1.Pod) (bool, error) {
	for _, ref := range references {
		absent, err := podTrial{client: dryRun{server}}.absent(ctx, ref.kind, pod.Namespace, ref.name(&pod.Spec))
		if absent || err != nil {
			return absent, err
		}
	}
	return false, nil
}

// AsReference marks the read of such an object. Where that cannot be known, it must not be found absent.
type AsReference struct{}

// ApplyToGet implements client.GetOption.
func (AsReference) ApplyToGet(*client.GetOptions) {}

// podTrial dry-runs a pod. It knows nothing of children, or of where the pod came from.
type podTrial struct {
	client  dryRun
	subject subject
	// expected reports whether an absent object is about to be made, and so deserves no warning.
	expected func(kind schema.GroupVersionKind, name string) bool
}

// run creates pod, and reports whether that worked, in which case its name is free. The API server stops at
// an absent reference before it validates, so the pod is tried again without those, and no fault stays hidden.
func (t podTrial) run(ctx context.Context, pod *corev1.Pod) (findings finding.List, created bool, err error) {
	pod = pod.DeepCopy()
	// The API server fails with a 500 on looking up a malformed class. The workload's own trial refuses it.
	if class := pod.Spec.RuntimeClassName; class != nil && len(validation.IsDNS1123Subdomain(*class)) > 0 {
		pod.Spec.RuntimeClassName, pod.Spec.Overhead = nil, nil
	}
	answer := t.client.Create(ctx, pod.DeepCopy())
	if apierrors.IsForbidden(answer) {
		var accountless bool
		findings, accountless, err = t.clearAbsentReferences(ctx, pod)
		if err != nil {
			return nil, false, err
		}
		if accountless {
			more, err := t.runAsMirror(ctx, pod)
			return append(findings, more...), false, err
		}
		// Even if nothing is absent now, it may have come between the rejection and the reads.
		answer = t.client.Create(ctx, pod)
	}
	more, err := t.subject.explain(client.IgnoreAlreadyExists(answer))
	return append(findings, more...), answer == nil, err
}

// clearAbsentReferences takes out of pod what it names in vain, and warns of that. The pod is left
// accountless if it falls back on the default account in a namespace so new that it has none yet.
func (t podTrial) clearAbsentReferences(
	ctx context.Context, pod *corev1.Pod,
) (warnings finding.List, accountless bool, err error) {
	for _, ref := range references {
		name := ref.name(&pod.Spec)
		absent, err := t.absent(ctx, ref.kind, pod.Namespace, name)
		if err != nil {
			return nil, false, err
		}
		if !absent {
			continue
		}
		if !t.expected(ref.kind, name) {
			warnings = append(warnings, finding.Finding{
				Rule: finding.RuleMissingReference, Severity: finding.Warning,
				Path:    t.subject.locate(fieldpath.New("spec", ref.field)),
				Message: fmt.Sprintf("%s %q does not exist", ref.kind.Kind, name), Hint: "no pod starts until it does",
				Subject: finding.Subject{Kind: ref.kind.Kind, Name: name},
				Absent:  &finding.Absence{APIVersion: ref.kind.GroupVersion().String()},
			})
		}
		ref.clear(&pod.Spec)
		if ref.kind == accountKind {
			accountless, err = t.absent(ctx, accountKind, pod.Namespace, defaultAccount)
			if err != nil {
				return nil, false, err
			}
		}
	}
	return warnings, accountless, nil
}

func (t podTrial) absent(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) (bool, error) {
	if name == "" || len(rest.IsValidPathSegmentName(name)) > 0 {
		return false, nil
	}
	err := t.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, untyped.Metadata(kind), AsReference{})
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading %s %q: %w", kind.Kind, name, err)
	}
	return err != nil, nil
}

// runAsMirror judges Pod Security and resources where there is no account for pod to run as. Only the
// API server knows its default levels and its exemptions, so it is asked all the same, about
// the one kind of pod that needs no account: a mirror pod, as a kubelet reports a static one.
func (t podTrial) runAsMirror(ctx context.Context, pod *corev1.Pod) (finding.List, error) {
	findings, err := t.subject.explain(client.IgnoreAlreadyExists(t.client.Create(ctx, mirrorOf(pod))))
	// Any other rejection may be of what only the mirror has or lacks.
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Rule != finding.RulePodSecurity && !ofResources.MatchString(f.Cause)
	}), err
}

// ofResources matches the words of a LimitRange, and of a quota that needs limits. A mirror has the pod's resources.
var ofResources = regexp.MustCompile(`(usage|ratio) per (Container|Pod) is|failed quota: .* must specify`)

// mirrorOf returns pod without what a mirror pod may not have. Pod Security has no new fault to find in it.
func mirrorOf(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, "rehearsal")
	spec := &pod.Spec
	spec.NodeName, spec.SchedulingGates, spec.ImagePullSecrets, spec.ResourceClaims = sampleNode, nil, nil, nil
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].Env, containers[i].EnvFrom, containers[i].Resources.Claims = nil, nil, nil
		}
	}
	for i := range spec.Volumes {
		if source := &spec.Volumes[i].VolumeSource; mayReadCredentials(source) {
			*source = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
	}
	return pod
}

func mayReadCredentials(v *corev1.VolumeSource) bool {
	return v.Secret != nil || v.Projected != nil || v.CSI != nil || v.AzureFile != nil ||
		(v.CephFS != nil && v.CephFS.SecretRef != nil) || (v.Cinder != nil && v.Cinder.SecretRef != nil) ||
		(v.FlexVolume != nil && v.FlexVolume.SecretRef != nil) || (v.ISCSI != nil && v.ISCSI.SecretRef != nil) ||
		(v.RBD != nil && v.RBD.SecretRef != nil) || (v.ScaleIO != nil && v.ScaleIO.SecretRef != nil) ||
		(v.StorageOS != nil && v.StorageOS.SecretRef != nil)
}
