package apiserver

import (
	"context"
	"errors"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	corev1conversion "k8s.io/kubernetes/pkg/apis/core/v1"
	quotacore "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	podsecurity "k8s.io/pod-security-admission/api"
	podsecuritypolicy "k8s.io/pod-security-admission/policy"
	"k8s.io/utils/clock"

	"upfront.dev/upfront/internal/parallel"
)

// Namespace is what the admission plugins read of one.
type Namespace struct {
	Labels      map[string]string
	LimitRanges []corev1.LimitRange
	Quotas      []corev1.ResourceQuota
}

// DryRun is a create that stores nothing.
type DryRun struct {
	// Object is replaced by what would be stored, if it is unstructured.
	Object runtime.Object
	// Namespace counts for the kinds that IsAdmitted.
	Namespace Namespace
	// SkipValidation leaves only admission, for an object whose faults have been told.
	SkipValidation bool
}

// IsAdmitted reports whether a namespace's Pod Security level, LimitRanges or quotas may reject the kind.
func (k *Kind) IsAdmitted() bool { return k.admittedResource() != "" }

func (k *Kind) admittedResource() string {
	switch k.gvk.Kind {
	case "Pod":
		return "pods"
	case "PersistentVolumeClaim":
		return "persistentvolumeclaims"
	}
	return ""
}

// DryRun answers as the API server does, but joins all the rejections. The warnings are those of Pod Security.
func (k *Kind) DryRun(ctx context.Context, request DryRun) (warnings []string, err error) {
	oldest, newest := k.release.emulated()
	as := func(minor uint) ([]string, error) {
		defer serverGates.emulate(minor)()
		return parallel.Recovered(func() ([]string, error) { return k.dryRun(ctx, minor, request) })
	}
	warnings, err = as(newest)
	if err != nil && oldest != newest {
		if earlier, earlierErr := as(oldest); earlierErr == nil {
			return earlier, nil
		}
	}
	return warnings, err
}

func (k *Kind) dryRun(ctx context.Context, minor uint, request DryRun) (warnings []string, err error) {
	object, err := k.decode(request.Object)
	if err != nil {
		return nil, err
	}
	var ranger limitranger.DefaultLimitRangerActions
	for i := range request.Namespace.LimitRanges {
		if err := ranger.MutateLimit(&request.Namespace.LimitRanges[i], k.admittedResource(), object); err != nil {
			return nil, err
		}
	}
	created := k.create(ctx, object)
	var rejections []error
	if pod, isPod := object.(*core.Pod); isPod {
		warnings, err = k.checkPodSecurity(minor, pod, request.Namespace.Labels)
		rejections = append(rejections, err)
	}
	for i := range request.Namespace.LimitRanges {
		if err := ranger.ValidateLimit(&request.Namespace.LimitRanges[i], k.admittedResource(), object); err != nil {
			rejections = append(rejections, k.forbidden(object, err))
		}
	}
	rejections = append(rejections, k.checkQuotas(object, request.Namespace.Quotas))
	if len(created.errs) > 0 && !request.SkipValidation {
		rejections = append(rejections, apierrors.NewInvalid(k.gvk.GroupKind(), metadataOf(object).GetName(), created.errs))
	}
	reply, isUnstructured := request.Object.(*unstructured.Unstructured)
	if err := errors.Join(rejections...); err != nil || !isUnstructured {
		return warnings, err
	}
	stored, err := k.encode(object)
	if err == nil {
		reply.Object = stored.Object
	}
	return warnings, err
}

func (k *Kind) forbidden(object runtime.Object, cause error) error {
	return apierrors.NewForbidden(core.Resource(k.admittedResource()), metadataOf(object).GetName(), cause)
}

// checkQuotas takes the namespace for empty, so only what could never fit is past a quota.
func (k *Kind) checkQuotas(object runtime.Object, written []corev1.ResourceQuota) error {
	if len(written) == 0 {
		return nil
	}
	quotas := make([]corev1.ResourceQuota, len(written))
	for i, q := range written {
		q.Status = corev1.ResourceQuotaStatus{Hard: q.Spec.Hard, Used: corev1.ResourceList{}}
		for name := range q.Spec.Hard {
			q.Status.Used[name] = resource.Quantity{}
		}
		quotas[i] = q
	}
	var evaluator quota.Evaluator
	if _, isPod := object.(*core.Pod); isPod {
		evaluator = quotacore.NewPodEvaluator(nil, clock.RealClock{})
	} else {
		evaluator = quotacore.NewPersistentVolumeClaimEvaluator(nil)
	}
	metadata := metadataOf(object)
	attributes := admission.NewAttributesRecord(object, nil, k.gvk, metadata.GetNamespace(), metadata.GetName(),
		k.gvk.GroupVersion().WithResource(k.admittedResource()), "", admission.Create, nil, true, nil)
	_, err := resourcequota.CheckRequest(quotas, attributes, evaluator, nil)
	return err
}

// podSecurityOf takes a cluster to have no default level, as it has none unless its admin has configured one.
func podSecurityOf(labels map[string]string) (podsecurity.Policy, field.ErrorList) {
	open := podsecurity.LevelVersion{Level: podsecurity.LevelPrivileged, Version: podsecurity.LatestVersion()}
	return podsecurity.PolicyToEvaluate(labels, podsecurity.Policy{Enforce: open, Audit: open, Warn: open})
}

var podSecurityChecks = sync.OnceValue(func() podsecuritypolicy.Evaluator {
	evaluator, err := podsecuritypolicy.NewEvaluator(podsecuritypolicy.DefaultChecks(), nil)
	utilruntime.Must(err) // The checks are the library's own.
	return evaluator
})

func (k *Kind) checkPodSecurity(minor uint, internal *core.Pod, labels map[string]string) (warnings []string, _ error) {
	levels, faults := podSecurityOf(labels)
	if len(faults) > 0 || levels.FullyPrivileged() {
		// The Namespace's own verdict tells of a faulty label.
		return nil, nil
	}
	var pod corev1.Pod
	if err := corev1conversion.Convert_core_Pod_To_v1_Pod(internal, &pod, nil); err != nil {
		return nil, err
	}
	if oldest, newest := k.release.span(); oldest == newest {
		minor = newest
	}
	violations := func(level podsecurity.LevelVersion) string {
		asked := level
		if release := podsecurity.MajorMinorVersion(1, int(minor)); release.Older(level.Version) {
			asked.Version = release
		}
		result := podsecuritypolicy.AggregateCheckResults(podSecurityChecks().EvaluatePod(asked, &pod.ObjectMeta, &pod.Spec))
		if result.Allowed {
			return ""
		}
		return fmt.Sprintf("PodSecurity %q: %s", level.String(), result.ForbiddenDetail())
	}
	if found := violations(levels.Enforce); found != "" {
		return nil, k.forbidden(internal, errors.New("violates "+found))
	}
	if found := violations(levels.Warn); found != "" {
		warnings = append(warnings, "would violate "+found)
	}
	return warnings, nil
}
