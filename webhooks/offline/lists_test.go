package offline_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/claims"
	"upfront.dev/upfront/webhooks/offline"
)

func TestOnlyTheLaterOfTwoThatClashIsRefused(t *testing.T) {
	t.Parallel()
	for _, between := range []int{0, 100} {
		t.Run(fmt.Sprint(between, " between"), func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			// The first is never stored, so the second may have the host.
			documents := []string{claims.Claim("refused", "shop") + "  broken: true\n", claims.Claim("holder", "shop")}
			for i := range between {
				documents = append(documents, claims.Claim(fmt.Sprint("other-", i), fmt.Sprint("host-", i)))
			}
			documents = append(documents, claims.Claim("late", "shop"), claims.Claim("holder", "shop"))

			findings := strings.Join(found(t, read(documents...), offline.Options{Guards: claims.Guards(t)}), "\n")
			g.Expect(findings).To(And(ContainSubstring("refused error broken"), ContainSubstring("late error host-taken")))
			g.Expect(strings.Count(findings, " error ")).To(Equal(2))
			g.Expect(strings.Count(findings, "warning not-checked spec.host")).To(Equal(len(documents)))
		})
	}
}

func TestAClashIsWithWhatIsStoredAtThatMoment(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	options := offline.Options{Guards: claims.Guards(t), Old: read(claims.Claim("a", "shop"))}
	taken := ContainElement("b error host-taken spec.host")
	g.Expect(found(t, read(claims.Claim("b", "shop")), options)).To(taken)
	g.Expect(found(t, read(claims.Claim("a", "moved"), claims.Claim("b", "shop")), options)).NotTo(taken)
	g.Expect(found(t, read(claims.Claim("b, namespace: other", "shop")), options)).NotTo(taken)
}
