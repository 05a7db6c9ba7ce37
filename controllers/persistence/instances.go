package persistence

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

func nodeOf(instance client.Object) string { return instance.GetAnnotations()[nodeAnnotation] }

func retained(instance client.Object) bool {
	return instance.GetLabels()[retainKey] == "true" || instance.GetAnnotations()[retainKey] == "true"
}

// listInstances returns the instances of any Persistence, and those that one has
// orphaned. Their maps may be the cache's own, and must not be changed.
func listInstances(ctx context.Context, from client.Reader, opts ...client.ListOption) ([]appsv1.StatefulSet, error) {
	var list appsv1.StatefulSetList
	if err := from.List(ctx, &list, append(opts, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, fmt.Errorf("listing StatefulSets: %w", err)
	}
	isOther := func(set appsv1.StatefulSet) bool { return !isInstance(&set) || set.DeletionTimestamp != nil }
	return slices.DeleteFunc(list.Items, isOther), nil
}

func isInstance(set client.Object) bool {
	owner := metav1.GetControllerOfNoCopy(set)
	return nodeOf(set) != "" || (owner != nil && owner.Kind == persistenceKind.Kind)
}

// checkNoTakeover stalls a resource that has another operator's instances. Their
// names differ from ours, so a pass would replace them with instances whose volumes are empty.
func checkNoTakeover(ctx context.Context, cache client.Reader, p *persistence) error {
	instances, err := listInstances(ctx, cache, client.InNamespace(p.Namespace))
	if err != nil {
		return err
	}
	var theirs []string
	for i := range instances {
		if set := &instances[i]; metav1.IsControlledBy(set, p) && nodeOf(set) == "" && !child.AppliedByUs(set) {
			theirs = append(theirs, set.Name)
		}
	}
	if len(theirs) == 0 {
		return nil
	}
	return controllers.Stalled.Errorf(reasonForeignInstances,
		"it owns StatefulSets that upfront did not make and cannot take over, such as %q (%d in all); "+
			"move their data and delete them, or remove their owner references", slices.Min(theirs), len(theirs))
}
