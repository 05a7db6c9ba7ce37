package gatekeeper

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/offline"
)

// List returns Gatekeeper's objects in a cluster, and those that say where they are in force.
func List(ctx context.Context, cluster *offline.Connection) (objects []*manifest.Object, _ error) {
	patterns := []schema.GroupVersionKind{namespaceKind, webhooksKind, bindingKind}
	supported := []string{templatesGroup, constraintsGroup, configGroup, syncSetGroup}
	for _, group := range append(supported, slices.Sorted(maps.Keys(unsupported))...) {
		patterns = append(patterns, schema.GroupVersionKind{Group: group, Version: discovery.Any, Kind: discovery.Any})
	}
	for _, pattern := range patterns {
		served, err := cluster.Kinds.Expand(ctx, pattern)
		if err != nil {
			return nil, fmt.Errorf("discovering %s: %w", pattern.GroupVersion(), err)
		}
		for _, kind := range served {
			found, err := cluster.Objects(ctx, contract.ObjectNeed(kind.GroupVersionKind, "", ""))
			if err != nil {
				return nil, fmt.Errorf("listing the cluster's %s objects: %w", kind.Kind, err)
			}
			for _, item := range found.Items {
				object := &unstructured.Unstructured{Object: item}
				objects = append(objects, manifest.Derived(object, manifest.Place{File: "cluster"}))
			}
		}
	}
	return objects, nil
}
