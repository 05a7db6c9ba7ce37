// Package gitops reads the marks that Flux, Argo CD and kubectl leave on what they apply.
package gitops

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The kinds that own what their controllers apply.
var (
	Kustomization = schema.GroupVersionKind{Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Kind: "Kustomization"}
	HelmRelease   = schema.GroupVersionKind{Group: "helm.toolkit.fluxcd.io", Version: "v2", Kind: "HelmRelease"}
	Application   = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application"}
)

const (
	argoTrackingID = "argocd.argoproj.io/tracking-id"
	argoInstance   = "argocd.argoproj.io/instance"
	// Before version 3, Argo CD leaves only this label, which many charts set too.
	instance = "app.kubernetes.io/instance"
	// Argo CD renders a chart, and so leaves no mark of Helm's.
	helmRelease = "meta.helm.sh/release-name"
)

// ArgoNamespace is where Argo CD keeps its Applications by default.
const ArgoNamespace = "argocd"

// Owner is what a mark names. Anybody can write a mark, so it may not exist.
type Owner struct {
	Kind schema.GroupVersionKind
	// Namespace is "" where the mark does not say.
	Namespace, Name string
}

// Owners returns those that the marks on object name.
func Owners(object metav1.Object) (owners []Owner) {
	labels := object.GetLabels()
	for _, kind := range []schema.GroupVersionKind{Kustomization, HelmRelease} {
		if IsOf(kind, object) {
			owners = append(owners, Owner{kind, labels[kind.Group+"/namespace"], labels[kind.Group+"/name"]})
		}
	}
	application, _, _ := strings.Cut(object.GetAnnotations()[argoTrackingID], ":")
	application = cmp.Or(application, labels[argoInstance])
	if application == "" && len(owners) == 0 && labels[instance] != "" && object.GetAnnotations()[helmRelease] == "" {
		// There may be no such Application, and then one of that name that a tenant has made must not count.
		return []Owner{{Application, ArgoNamespace, labels[instance]}}
	}
	// An Application outside Argo CD's own namespace is written NAMESPACE_NAME.
	if namespace, name, qualified := strings.Cut(application, "_"); qualified {
		owners = append(owners, Owner{Application, namespace, name})
	} else if application != "" {
		owners = append(owners, Owner{Kind: Application, Name: application})
	}
	return owners
}

// IsOf reports whether Flux has applied object for a Kustomization, or for a HelmRelease.
func IsOf(kind schema.GroupVersionKind, object metav1.Object) bool {
	return object.GetLabels()[kind.Group+"/name"] != ""
}

// IsManaged reports whether object has a mark that only Flux and Argo CD leave.
func IsManaged(object metav1.Object) bool {
	return IsOf(Kustomization, object) || IsOf(HelmRelease, object) || object.GetAnnotations()[argoTrackingID] != ""
}

// IsFromFiles reports whether `kubectl apply` or `kubectl replace` has written object. A server-side apply
// may have any manager, so it counts unless the object is a release's.
func IsFromFiles(object metav1.Object) bool {
	_, clientSide := object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	released := IsManaged(object) || object.GetAnnotations()[helmRelease] != ""
	return clientSide || slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		applied := entry.Operation == metav1.ManagedFieldsOperationApply && (entry.Manager == "kubectl" || !released)
		return applied || entry.Manager == "kubectl-replace"
	})
}
