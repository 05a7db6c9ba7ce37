package policysync

import (
	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The chart's webhook for Kubernetes' own kinds has the same time-out and conditions.
const catalogTimeoutSeconds = 5

var catalogConditions = []admissionregistrationv1.MatchCondition{
	{Name: "not-made-by-a-controller", Expression: `!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))`},
	{Name: "spec-changes", Expression: `oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec`},
}

// catalogEntries returns the webhooks for the operators' kinds that are served.
func catalogEntries(set *guards.Set, kinds served, settings guards.Settings) []*entry {
	byVersion := map[string]*entry{}
	for _, kind := range set.Awake(func(kind schema.GroupVersionKind) bool { return kinds[kind].Served() }) {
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
