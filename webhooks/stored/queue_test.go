package stored

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestASlowPolicyGetsFewerTurns(t *testing.T) {
	q, order := &fairQueue{byPolicy: map[string]*flow{}}, ""
	for _, policy := range "SSSaaaabbbb" {
		q.Push(Task{Policy: string(policy)})
	}
	for q.Len() > 0 {
		next := q.Pop()
		order += next.Policy
		if next.Policy == "S" {
			q.charge("S", 2*turn)
		}
	}
	NewWithT(t).Expect(order).To(Equal("SabababSabS"))
}
