package offline

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/webhooks/facts"
)

// IsNamespaced implements facts.Directory. A kind of which nothing is known is taken to be, as most are.
func (v *view) IsNamespaced(ctx context.Context, kind schema.GroupVersionKind) bool {
	if _, defined := v.scopes.plurals[kind]; !defined && v.Cluster != nil {
		return v.Cluster.IsNamespaced(ctx, kind)
	}
	return !v.scopes.clusterWide[kind.GroupKind()]
}

// Find implements facts.Directory. The files come before the cluster, which adds what the user may list.
func (v *view) Find(
	ctx context.Context, kind schema.GroupVersionKind, namespace, name string,
) (found []facts.Location, _ error) {
	collection := v.collection(kind, namespace)
	entries := collection.entries
	if name != "" {
		entries = collection.namesakes[name]
	}
	for _, e := range entries[:min(len(entries), maxFound)] {
		found = append(found, facts.Location{ObjectName: cache.MetaObjectToName(e.object)})
	}
	if v.Cluster != nil {
		live, _ := v.Cluster.Find(ctx, kind, namespace, name)
		found = append(found, live...)
	}
	return found, nil
}

// maxFound keeps a run's time in step with its inputs, where each of many objects lacks another.
const maxFound = 500
