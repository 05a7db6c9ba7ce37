package policysync

import (
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The chart's webhook for Kubernetes' own kinds has the same time-out and conditions.
const catalogTimeoutSeconds = 5

var catalogConditions = sync.OnceValue(func() []admissionregistrationv1.MatchCondition {
	all, err := catalog.Load()
	// The catalog is part of the binary, and has been loaded if it has a webhook.
	utilruntime.Must(err)
	return all.MatchConditions()
})

// catalogEntries returns the webhooks for the operators' kinds that are served.
func catalogEntries(set *guards.Set, kinds served, settings guards.Settings) []*entry {
	byVersion := map[string]*entry{}
	for _, kind := range set.ServedCatalogKinds(func(kind schema.GroupVersionKind) bool { return kinds[kind].Served() }) {
		if scheme.Scheme.Recognizes(kind) {
			continue
		}
		// A webhook gets each object in one version, so every version has its own.
		if byVersion[kind.Version] == nil {
			byVersion[kind.Version] = &entry{name: kind.Version + ".catalog.upfront.dev", Path: pipeline.WebhookCatalog, Namespaces: settings.CatalogNamespaces()}
		}
		byVersion[kind.Version].add(kinds[kind].GroupVersionResource, admissionv1.Create, admissionv1.Update)
	}
	return sortedByName(byVersion)
}
