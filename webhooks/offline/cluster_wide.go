package offline

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/manifest"
)

// ClusterWideKinds returns the kinds that are known to have no namespace: Kubernetes' own, and those of the CRDs among objects.
func ClusterWideKinds(objects []*manifest.Object) map[schema.GroupKind]bool {
	return newScopes(objects, false).clusterWide
}
