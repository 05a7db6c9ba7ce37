package persistence

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/untyped"
)

// Nodes and claims are read as metadata only.
var (
	nodeKind  = corev1.SchemeGroupVersion.WithKind("Node")
	claimKind = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
)

// watches wakes every resource for a node, those of its namespace for an instance's
// claim, and those that select by pins for another resource, which may make or break a cycle.
func watches(informers cache.Cache) []source.Source {
	requests := func(ctx context.Context, namespace string, concerned func(*persistence) bool) []reconcile.Request {
		all, err := listResources(ctx, informers, namespace, nil)
		if err != nil {
			log.FromContext(ctx).Error(err, "Listing resources to wake", "kind", persistenceKind.Kind)
		}
		var requests []reconcile.Request
		for _, p := range all {
			if concerned(p) {
				requests = append(requests, controllers.Request(p.Namespace, p.Name))
			}
		}
		return requests
	}
	wake := func(ctx context.Context, object client.Object) []reconcile.Request {
		if object.GetNamespace() != "" && object.GetLabels()[instanceLabel] == "" {
			return nil
		}
		return requests(ctx, object.GetNamespace(), func(*persistence) bool { return true })
	}
	wakeDependents := func(ctx context.Context, object client.Object) []reconcile.Request {
		// Only a resource that selects by pins can be part of a cycle. Of an update, both versions are asked.
		p, err := controllers.Decode[*persistence](object.(*unstructured.Unstructured).Object)
		if err != nil || len(selectedBases(p)) == 0 {
			return nil
		}
		return requests(ctx, metav1.NamespaceAll, func(p *persistence) bool { return len(selectedBases(p)) > 0 })
	}
	// At start-up every resource has a pass anyway.
	isNew := predicate.Funcs{CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList }}
	watch := func(object client.Object, wake handler.MapFunc, changed predicate.Predicate) source.Source {
		return source.Kind(informers, object, handler.EnqueueRequestsFromMapFunc(wake), isNew, changed)
	}
	return []source.Source{
		watch(untyped.Metadata(nodeKind), wake, predicate.LabelChangedPredicate{}),
		watch(untyped.Metadata(claimKind), wake, predicate.LabelChangedPredicate{}),
		watch(untyped.Object(persistenceKind), wakeDependents, specOrStampChanged),
	}
}

func listNodes(ctx context.Context, reader client.Reader) ([]metav1.PartialObjectMetadata, error) {
	nodes, err := untyped.ListMetadata(ctx, reader, nodeKind)
	if err != nil {
		return nil, controllers.Failed.Errorf(reasonUnableToGetNode, "listing nodes: %w", err)
	}
	return nodes, nil
}
