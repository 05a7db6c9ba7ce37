package persistence

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/untyped"
)

// placement is a selected node and the name of its instance.
type placement struct{ node, instance string }

var defaultTerms = []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
	{Key: classLabel, Operator: corev1.NodeSelectorOpIn, Values: []string{"touchpoint"}},
}}}

func readPlacements(ctx context.Context, cache client.Reader, p *persistence) ([]placement, error) {
	nodes, err := listNodes(ctx, cache)
	if err != nil {
		return nil, err
	}
	ofInstances := client.HasLabels{instanceLabel}
	claims, err := untyped.ListMetadata(ctx, cache, claimKind, client.InNamespace(p.Namespace), ofInstances)
	if err != nil {
		return nil, controllers.Failed.Errorf(reasonUnableToGetPVC, "listing claims: %w", err)
	}
	withVolumes := sets.New[string]()
	for _, claim := range claims {
		withVolumes.Insert(claim.Labels[instanceLabel])
	}
	return place(p, nodes, withVolumes)
}

// place names an instance for each selected node. withVolumes holds the instance names that claims carry.
func place(p *persistence, nodes []metav1.PartialObjectMetadata, withVolumes sets.Set[string]) ([]placement, error) {
	selects, err := selectorOf(p)
	if err != nil {
		return nil, controllers.Stalled.Errorf(reasonInvalidLabel, "spec.nodeSelectorTerms: %w", err)
	}
	// Of two nodes whose hashes collide, the older keeps its instance.
	slices.SortFunc(nodes, func(a, b metav1.PartialObjectMetadata) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	var placements []placement
	taken := sets.New[string]()
	for _, node := range nodes {
		if !selects(node.ObjectMeta) {
			continue
		}
		name := hashedName(baseOf(p), node.Name)
		if plain := plainName(baseOf(p), node.Name); withVolumes.Has(plain) || taken.Has(name) {
			name = plain
		}
		taken.Insert(name)
		placements = append(placements, placement{node: node.Name, instance: name})
	}
	return placements, nil
}

type nodeSelector func(node metav1.ObjectMeta) bool

func selectorOf(p *persistence) (nodeSelector, error) {
	terms := p.Spec.NodeSelectorTerms
	switch {
	case terms == nil:
		terms = defaultTerms
	case len(terms) == 0:
		return func(metav1.ObjectMeta) bool { return true }, nil
	}
	selector, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: terms})
	if err != nil {
		return nil, err
	}
	return func(node metav1.ObjectMeta) bool { return selector.Match(&corev1.Node{ObjectMeta: node}) }, nil
}

const (
	// instanceLabel selects an instance's pods. Kubernetes copies it to their claims.
	instanceLabel = "persistence.edge.ncr.com/instance"
	// nodeAnnotation names an instance's node.
	nodeAnnotation = "persistence.edge.ncr.com/node"
	// classLabel has the form of a pin, so no template may have its name.
	classLabel = "node.ncr.com/class"
	// retainKey, as a label or an annotation, keeps an instance that is no longer wanted.
	retainKey = "persistence.edge.ncr.com/retain"

	// maxInstanceName leaves room for the revision hash in a pod's label.
	maxInstanceName = 52
)

func baseOf(p *persistence) string { return p.Spec.StatefulSet.Name }

// pinKeys are the node labels whose value is the name of the node's instance.
func pinKeys(base string) [2]string {
	return [2]string{"node.ncr.com/" + base, "edge.node.com/" + base}
}

// hashedName has a fixed length, so that admission can judge it without knowing the nodes.
func hashedName(base, node string) string {
	sum := sha256.Sum256([]byte(node))
	return fmt.Sprintf("%s-%x", base, sum[:4])
}

// plainName is the older form of an instance's name.
func plainName(base, node string) string { return base + "-" + node }

// checkInstanceName catches plain names, which no rule on the template can judge.
func checkInstanceName(name, node string) error {
	faults := validation.IsDNS1123Label(name)
	if len(name) > maxInstanceName {
		faults = []string{validation.MaxLenError(maxInstanceName)}
	}
	if len(faults) == 0 {
		return nil
	}
	return controllers.Stalled.Errorf(reasonInvalidLabel,
		"%q cannot name the instance of node %q: %s", name, node, strings.Join(faults, ", "))
}

// selectedBases returns the bases whose pins p selects nodes by, whether or not any resource has such a base.
func selectedBases(p *persistence) []string {
	var bases []string
	for _, term := range p.Spec.NodeSelectorTerms {
		for _, expression := range term.MatchExpressions {
			_, base, _ := strings.Cut(expression.Key, "/")
			if keys := pinKeys(base); expression.Key != classLabel && slices.Contains(keys[:], expression.Key) {
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// selectionGraph leads from a base to the bases whose pins decide where it runs. It spans namespaces, as nodes do.
type selectionGraph map[string][]string

func newSelectionGraph(resources []*persistence) selectionGraph {
	graph := selectionGraph{}
	for _, p := range resources {
		graph[baseOf(p)] = append(graph[baseOf(p)], selectedBases(p)...)
	}
	return graph
}

// inCycle reports whether the nodes that p selects depend on its own pins.
func (g selectionGraph) inCycle(p *persistence) bool {
	reached := sets.New[string]()
	for queue := selectedBases(p); len(queue) > 0; queue = queue[1:] {
		if base := queue[0]; !reached.Has(base) {
			reached.Insert(base)
			queue = append(queue, g[base]...)
		}
	}
	return reached.Has(baseOf(p))
}

// checkNoCycle stalls a resource whose passes could undo one another for ever. Admission refuses
// to close such a cycle, but its members may have been stored earlier, or at the same moment.
func checkNoCycle(ctx context.Context, all *lister, p *persistence) error {
	if len(selectedBases(p)) == 0 {
		return nil
	}
	resources, err := all.active(ctx)
	if err != nil || !newSelectionGraph(resources).inCycle(p) {
		return err
	}
	return controllers.Stalled.Errorf(reasonSelectionCycle,
		"spec.nodeSelectorTerms selects by the node labels of a Persistence that depends on this one's; "+
			"select by other labels in one of them")
}
