package offline

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
)

// clusterWideKinds are Kubernetes' own kinds without a namespace, by group.
var clusterWideKinds = map[string][]string{
	"":                          {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"apiextensions.k8s.io":      {"CustomResourceDefinition"},
	"apiregistration.k8s.io":    {"APIService"},
	"certificates.k8s.io":       {"CertificateSigningRequest", "ClusterTrustBundle"},
	"networking.k8s.io":         {"IngressClass", "IPAddress", "ServiceCIDR"},
	"node.k8s.io":               {"RuntimeClass"},
	"rbac.authorization.k8s.io": {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":           {"DeviceClass", "DeviceTaintRule", "ResourceSlice"},
	"scheduling.k8s.io":         {"PriorityClass"},
	"storage.k8s.io":            {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},

	"storagemigration.k8s.io":      {"StorageVersionMigration"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
}

// alwaysServed is true for the stable versions of Kubernetes' own kinds.
func alwaysServed(kind schema.GroupVersionKind) bool {
	if kind.Version == "v1" && slices.Contains(clusterWideKinds[kind.Group], kind.Kind) {
		return true
	}
	stable := !strings.Contains(kind.Version, "alpha") && !strings.Contains(kind.Version, "beta")
	return stable && scheme.Scheme.Recognizes(kind)
}

// scopes stands in for discovery. It knows Kubernetes' kinds, upfront's, the catalog's, and those of the files' CRDs.
type scopes struct {
	clusterWide map[schema.GroupKind]bool
	// plurals has the kinds that a CRD serves.
	plurals map[schema.GroupVersionKind]string
	// definitions are those of the CRDs, in order.
	definitions []discovery.Definition
}

func newScopes(objects []*manifest.Object, withCatalog bool) scopes {
	s := scopes{clusterWide: map[schema.GroupKind]bool{}, plurals: map[schema.GroupVersionKind]string{}}
	for group, kinds := range clusterWideKinds {
		for _, kind := range kinds {
			s.clusterWide[schema.GroupKind{Group: group, Kind: kind}] = true
		}
	}
	s.clusterWide[guards.PolicyKind.GroupKind()], s.clusterWide[guards.ExceptionKind.GroupKind()] = true, true
	if withCatalog {
		all, _ := catalog.Load() // Its guards have come from it.
		for _, entry := range all.Entries {
			for _, kind := range catalog.KindsIn(entry.Policy, catalog.ClusterScopedAnnotation) {
				s.clusterWide[kind] = true
			}
		}
	}
	for _, object := range objects {
		if object.GroupVersionKind() == discovery.CRDKind {
			defined := discovery.DefinitionOf(object.Object)
			s.clusterWide[defined.GroupKind] = !defined.Namespaced
			s.definitions = append(s.definitions, defined)
			for _, version := range defined.ServedVersions {
				s.plurals[defined.WithVersion(version)] = defined.Plural
			}
		}
	}
	return s
}

// ClusterWideKinds returns the kinds known to have no namespace: Kubernetes' own, and those of the CRDs among objects.
func ClusterWideKinds(objects []*manifest.Object) map[schema.GroupKind]bool {
	return newScopes(objects, false).clusterWide
}
