package policies

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/policies/engine"
)

func TestEveryPolicyIsPrecompiled(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Folders()).To(ContainElements("kinds/greptimedbstandalone", "upfront/declared", "catalog/workloads"))
	for _, folder := range Folders() {
		source, err := Source(folder)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(engine.IsPrecompiled(source)).To(BeTrue(), "run `make generate` for policies/%s", folder)
	}
}
