package pipeline

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/policies/engine"
)

const partsPolicy = `package parts
spec := input.object.spec
deny["image"] contains {"path": ["spec", "parts", i, "image"], "message": sprintf("part %d is bad", [i])} if {
	spec.parts[i].image == "bad"
}
deny["limit"] contains {"path": ["spec", "limited", i, "limit"], "message": "is absent"} if {
	some i, part in spec.limited
	not part.limit
}
deny["key"] contains {"path": ["spec", "secret"], "message": sprintf("has no key %q", [spec.key])}

needs.documents.config := {"path": ["spec", "config"], "format": "json"}
deny["inner"] contains {"path": ["spec", "config"], "key": [i, "v"], "message": sprintf("[%d].v is 0", [i])} if {
	input.facts.documents.config.value[i].v == 0
}
`

func TestTheRatchetKnowsAFaultAgainAndOnlyThat(t *testing.T) {
	policy, err := engine.Compile(engine.Source{Modules: map[string]string{"p.rego": partsPolicy}, Data: map[string]any{}})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	guard := &Guard{Rules: Rego(policy), Waivers: []Step{Ratchet}}
	for name, example := range map[string]struct{ old, spec, want string }{
		"a named item has moved": {
			`parts: [{name: a, image: bad}]`, `parts: [{name: b}, {name: a, image: bad}]`, "[warning spec.parts[1].image]",
		},
		"a plain item has moved": {`parts: [{}, {image: bad}]`, `parts: [{image: bad}]`, "[warning spec.parts[0].image]"},
		"an item is renamed": {
			`parts: [{name: a, image: bad}]`, `parts: [{name: b, image: bad}]`, "[warning spec.parts[0].image]",
		},
		"another item has it now": {
			`parts: [{name: a, image: bad}]`, `parts: [{name: a}, {name: b, image: bad}]`, "[error spec.parts[1].image]",
		},
		"an item is repeated": {
			`parts: [{image: bad}]`, `parts: [{image: bad}, {image: bad}]`,
			"[error spec.parts[1].image warning spec.parts[0].image]",
		},
		"a new item stands first": {
			`limited: [{name: a}]`, `limited: [{name: b}, {name: a}]`,
			"[error spec.limited[0].limit warning spec.limited[1].limit]",
		},
		"it has moved in a document": {`config: '[{"v": 0}]'`, `config: '[{"v": 1}, {"v": 0}]'`, "[warning spec.config]"},
		"the same key is missing":    {`secret: s, key: key-1`, `secret: s, key: key-1, a: 1`, "[warning spec.secret]"},
		"another key is missing":     {`secret: s, key: key-1`, `secret: s, key: key-2`, "[error spec.secret]"},
	} {
		t.Run(name, func(t *testing.T) {
			findings, err := (&Pipeline{}).Judge(
				t.Context(),
				Request{Guards: []*Guard{guard}, Object: widget(t, example.spec), OldObject: widget(t, example.old)},
			)
			var got []string
			for _, f := range findings {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Path))
			}
			NewWithT(t).Expect(fmt.Sprint(got), err).To(Equal(example.want))
		})
	}
}
