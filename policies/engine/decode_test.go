package engine

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"
)

func TestADecisionIsDecodedAsOPAsJSON(t *testing.T) {
	g := NewWithT(t)
	term := ast.MustParseTerm(`{"a": [1.50, true, null, {"y", "x"}, {}, []], "quote \" \\ \n é <": {1: "one"}}`)
	plain, err := ast.JSON(term.Value)
	g.Expect(err).NotTo(HaveOccurred())
	want, err := json.Marshal(plain)
	g.Expect(err).NotTo(HaveOccurred())
	var got json.RawMessage
	g.Expect(decode(term, &got)).To(Succeed())
	g.Expect([]byte(got)).To(MatchJSON(want))
}
