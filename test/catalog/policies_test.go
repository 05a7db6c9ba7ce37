package catalog_test

import (
	"bytes"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/policies/contract"
	entries "upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
	"upfront.dev/upfront/webhooks/offline"
)

func TestEveryEntryIsAdmittedAsAUsersPolicy(t *testing.T) {
	for _, entry := range loaded(t).Entries {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			var shown bytes.Buffer
			g.Expect(policyfolder.Show(&shown, entry)).To(Succeed())
			verdicts := checked(t, shown.String(), offline.Options{}).Verdicts
			g.Expect(verdicts).To(HaveLen(1))
			g.Expect(verdicts[0].Findings).To(Or(BeEmpty(), HaveEach(HaveField("Rule", "not-checked"))))
		})
	}
}

func TestTheListOfKindsIsTheCatalogs(t *testing.T) {
	g := NewWithT(t)
	for _, entry := range loaded(t).Entries {
		for _, kind := range entry.JudgedKinds() {
			g.Expect(entries.Judges(kind)).To(BeTrue(), "run `make generate` for %v", kind)
		}
	}
	g.Expect(entries.Judges(contract.SecretKind)).To(BeFalse())
}

func TestEveryPartHasItsWhole(t *testing.T) {
	for _, entry := range loaded(t).Entries {
		if entry.PartOf != "" {
			NewWithT(t).Expect(loaded(t).Entry(entry.PartOf)).To(HaveField("PartOf", ""), entry.Name)
		}
	}
}
