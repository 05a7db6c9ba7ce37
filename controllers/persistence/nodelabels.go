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
)

// labelNode gives an instance's node the labels that pin the instance.
func labelNode(ctx context.Context, cluster *controllers.Cluster, p *persistence, instance client.Object) error {
	name, nodeName := instance.GetName(), instance.GetAnnotations()[nodeAnnotation]
	if err := checkInstanceName(name, nodeName); err != nil {
		return err
	}
	keys := pinKeys(baseOf(p))
	cached := metadataOf(nodeKind)
	if cluster.Get(ctx, client.ObjectKey{Name: nodeName}, cached) == nil && cached.Labels[keys[0]] == name && cached.Labels[keys[1]] == name {
		return nil
	}
	err := relabel(ctx, cluster, nodeName, func(node *metav1.ObjectMeta) error {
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
		return controllers.Problemf(controllers.Waiting, reasonUnableToGetNode, "node %q has just gone", nodeName)
	}
	return err
}

// checkUnclaimed fails if a label pins an instance of another namespace. Nodes
// are shared, and the two resources would otherwise take the label in turns for ever.
func checkUnclaimed(ctx context.Context, cluster *controllers.Cluster, p *persistence, key, value string) error {
	namesakes, err := listInstances(ctx, cluster.Live, client.MatchingFields{metav1.ObjectNameField: value})
	for i := range namesakes {
		if namesakes[i].Namespace != p.Namespace {
			return fmt.Errorf("%s=%s pins an instance of another namespace", key, value)
		}
	}
	return err
}

// relabel patches what edit changes in a node's labels. It reads the node live,
// because the cache may not show the last pass's patch yet.
func relabel(ctx context.Context, cluster *controllers.Cluster, name string, edit func(node *metav1.ObjectMeta) error) error {
	node := metadataOf(nodeKind)
	if err := cluster.Live.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
		return controllers.Problemf(controllers.Failed, reasonUnableToGetNode, "reading node %q: %w", name, err)
	}
	edited := node.DeepCopy()
	err := edit(&edited.ObjectMeta)
	if err == nil && !maps.Equal(node.Labels, edited.Labels) {
		err = cluster.Patch(ctx, edited, client.MergeFrom(node), client.FieldOwner(child.FieldManager))
	}
	if err != nil {
		return controllers.Problemf(controllers.Failed, reasonUpdateNodeLabelFailed, "labelling node %q: %w", name, err)
	}
	return nil
}
