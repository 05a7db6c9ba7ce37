package catalog_test

import (
	"bytes"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/webhooks/guards/catalog"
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

// `upfront check` rests on this, to read only one entry for such a kind.
func TestOnlyTheEntryForWorkloadsJudgesKubernetesOwnKinds(t *testing.T) {
	for _, entry := range loaded(t).Entries {
		for _, kind := range entry.Kinds() {
			isJudged := entry.HasRego() || entry.Declared.Judges(kind)
			judgesNative := isJudged && scheme.Scheme.IsGroupRegistered(kind.Group)
			NewWithT(t).Expect(judgesNative).To(Equal(entry.Name == catalog.Workloads), "%s: %v", entry.Name, kind)
		}
	}
}
