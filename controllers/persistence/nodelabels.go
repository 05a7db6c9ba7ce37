package persistence

import (
	"context"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/untyped"
)

// labelNode gives an instance's node the labels that pin the instance.
func labelNode(ctx context.Context, cluster *controllers.Cluster, p *persistence, instance client.Object) error {
	name, nodeName := instance.GetName(), nodeOf(instance)
	if err := checkInstanceName(name, nodeName); err != nil {
		return err
	}
	keys := pinKeys(baseOf(p))
	cached := untyped.Metadata(nodeKind)
	err := cluster.Get(ctx, client.ObjectKey{Name: nodeName}, cached)
	if err == nil && cached.Labels[keys[0]] == name && cached.Labels[keys[1]] == name {
		return nil
	}
	err = relabel(ctx, cluster, nodeName, func(node *metav1.ObjectMeta) error {
		for _, key := range keys {
			if held := node.Labels[key]; held != "" && held != name {
				if err := checkUnclaimed(ctx, cluster, p, key, held); err != nil {
					return err
				}
			}
			metav1.SetMetaDataLabel(node, key, name)
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return controllers.Waiting.Errorf(reasonUnableToGetNode, "node %q has just gone", nodeName)
	}
	return err
}

// checkUnclaimed fails if a label pins an instance of another namespace. Nodes
// are shared, and the two resources would otherwise take the label in turns for ever.
func checkUnclaimed(ctx context.Context, cluster *controllers.Cluster, p *persistence, key, value string) error {
	sameName, err := listInstances(ctx, cluster.Live, client.MatchingFields{metav1.ObjectNameField: value})
	for i := range sameName {
		if sameName[i].Namespace != p.Namespace {
			return fmt.Errorf("%s=%s pins an instance of another namespace", key, value)
		}
	}
	return err
}

type labelEdit func(node *metav1.ObjectMeta) error

// relabel patches what edit changes in a node's labels. It reads the node live,
// because the cache may not show the last pass's patch yet.
func relabel(ctx context.Context, cluster *controllers.Cluster, name string, edit labelEdit) error {
	node := untyped.Metadata(nodeKind)
	if err := cluster.Live.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
		return controllers.Failed.Errorf(reasonUnableToGetNode, "reading node %q: %w", name, err)
	}
	edited := node.DeepCopy()
	err := edit(&edited.ObjectMeta)
	if err == nil && !maps.Equal(node.Labels, edited.Labels) {
		err = cluster.Patch(ctx, edited, client.MergeFrom(node), client.FieldOwner(child.FieldManager))
	}
	if err != nil {
		return controllers.Failed.Errorf(reasonUpdateNodeLabelFailed, "labelling node %q: %w", name, err)
	}
	return nil
}
