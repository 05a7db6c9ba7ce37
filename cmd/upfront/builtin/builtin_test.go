package builtin

import (
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"
)

func TestValidationAndConvergenceStayApart(t *testing.T) {
	for packages, forbidden := range map[string]string{
		"upfront.dev/upfront/controllers/...": `upfront/(webhooks|policies)|open-policy-agent`,
		"upfront.dev/upfront/webhooks/...":    `upfront/(controllers|api/[^u])`,
	} {
		imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", packages).Output()
		NewWithT(t).Expect(string(imports), err).NotTo(MatchRegexp(forbidden))
	}
}
