package persistence

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/controllers"
)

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
func checkNoCycle(ctx context.Context, active activeLister, p *persistence) error {
	if len(selectedBases(p)) == 0 {
		return nil
	}
	resources, err := active(ctx)
	if err != nil || !newSelectionGraph(resources).inCycle(p) {
		return err
	}
	return controllers.Stalled.Errorf(reasonSelectionCycle,
		"spec.nodeSelectorTerms selects by the node labels of a Persistence that depends on this one's; "+
			"select by other labels in one of them")
}
