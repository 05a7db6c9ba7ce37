package catalog

import (
	"io/fs"
	"testing"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"upfront.dev/upfront/policies"
)

func TestAKeyOverridesAMergedOne(t *testing.T) {
	g := NewWithT(t)
	policy, err := decode([]byte("spec: {references: [&first {path: a, kind: Secret}, {<<: *first, path: b}]}"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(policy.Spec.References).To(HaveExactElements(HaveField("Path", "a"), And(HaveField("Path", "b"), HaveField("Kind", "Secret"))))
}

func TestAnUnknownFieldIsAnError(t *testing.T) {
	_, err := decode([]byte("spec: {references: [{path: a, kynd: Secret}]}"))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring(`unknown field "spec.references[0].kynd"`)))
}

// The loader lets the last of two keys win, as kubectl does. This decoder tells that from a merge.
func TestNoEntryRepeatsAKey(t *testing.T) {
	g := NewWithT(t)
	files, err := fs.Glob(policies.Files, "catalog/*/policy.yaml")
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range append(files, "catalog/writers.yaml") {
		text, err := policies.Files.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(yaml.Unmarshal(text, new(any))).To(Succeed(), file)
	}
}
