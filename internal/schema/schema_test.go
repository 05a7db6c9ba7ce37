package schema

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnOddKeyOfADocumentIsToldAtItsPlace(t *testing.T) {
	g := NewWithT(t)
	s, err := ForDocument([]byte(`{"type": "object", "properties": {"a": {"type": "object"}}}`))
	g.Expect(err).NotTo(HaveOccurred())
	document := map[string]any{"": true, "a": map[string]any{"": true, "b[0].c": true}}
	var fields []string
	for _, f := range s.CheckDocument(document) {
		fields = append(fields, f.Path.String())
	}
	g.Expect(fields).To(ConsistOf(`[""]`, `a[""]`, `a["b[0].c"]`))
}
