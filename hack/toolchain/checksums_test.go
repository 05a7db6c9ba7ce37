package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryCondaPackageHasAPinnedChecksum(t *testing.T) {
	g := NewWithT(t)
	for _, p := range programs("amd64") {
		if p.conda != "" {
			g.Expect(condaSpec(p.conda, "amd64")).
				To(MatchRegexp(`\[sha256=[0-9a-f]{64}\]$`), "`micromamba search --json` prints the sum")
			g.Expect(condaSpec(p.conda, "arm64")).To(Equal(p.conda))
		}
	}
}
