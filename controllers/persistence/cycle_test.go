package persistence

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyTheMembersOfACycleAreInIt(t *testing.T) {
	var resources []*persistence
	for base, key := range map[string]string{
		"a": "node.ncr.com/b", "b": "edge.node.com/c", "c": "node.ncr.com/a", "self": "edge.node.com/self",
		"follower": "node.ncr.com/a", "other": "example.com/other", "absent": "node.ncr.com/nobody",
	} {
		resources = append(resources, parse[persistence](t, fmt.Sprintf(
			"spec: {statefulSet: {metadata: {name: %s}}, "+
				"nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: Exists}]}]}",
			base,
			key,
		)))
	}
	var members []string
	for _, p := range resources {
		if newSelectionGraph(resources).inCycle(p) {
			members = append(members, baseOf(p))
		}
	}
	NewWithT(t).Expect(members).To(ConsistOf("a", "b", "c", "self"))
}
