package engine

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/policies/contract"
)

// answer goes through the steps of a request, and returns the message of the one finding.
func answer(t *testing.T, policy *Policy, name string) string {
	t.Helper()
	g := NewWithT(t)
	input, err := policy.Input(Review{Object: map[string]any{"name": name}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(policy.Needs(t.Context(), input)).Error().NotTo(HaveOccurred())
	input, err = input.WithFacts(&contract.Facts{Secrets: map[string]*contract.Secret{name: {Exists: true}}})
	g.Expect(err).NotTo(HaveOccurred())
	found, err := policy.Findings(t.Context(), input)
	g.Expect(found, err).To(HaveLen(1))
	return found[0].Message
}

func TestAValueIsNotRememberedPastWhatItRead(t *testing.T) {
	for _, rules := range []string{
		`name := input.object.name`,
		`object := input.object
		 same := object
		 name := same.name`,
		`name := read(1)
		 read(_) := input.object.name`,
		`name := "never" if 1 == 2
		 else := other
		 other := lower(input.object.name)`,
		`default name := "early"
		 name := key if some key, _ in input.facts.secrets`,
		`name := key if some key, _ in object.get(input, ["facts", "secrets"], {})`,
		`name := key if { some field in ["facts"]; some key, _ in input[field].secrets }`,
		`names contains key if some key, _ in input.facts.secrets
		 name := concat("", names)`,
		`parts.a := 1
		 parts[key] := 2 if some key, _ in input.facts.secrets
		 name := concat("", [key | some key, 2 in parts; key != "z"])`,
		`alias := input.object.name
		 name := alias if { other := alias with input.object.name as "other"; other == "other" }`,
		`alias := input.object.name
		 name := input.object.name if { alias != "other"; alias == "other" with alias as "other" }`,
	} {
		policy, err := compile(rules + `
needs.secrets.s := {"name": name}
deny["a"] contains {"path": ["a"], "message": name}`)
		g := NewWithT(t)
		g.Expect(err).NotTo(HaveOccurred(), rules)
		for _, name := range []string{"first", "second"} {
			g.Expect(answer(t, policy, name)).To(Equal(name), rules)
		}
	}
}

func TestAFaultyConstantFailsEveryRequest(t *testing.T) {
	g := NewWithT(t)
	policy, err := compile(`limit := to_number("many")
deny["a"] contains {"path": ["a"], "message": "m"} if limit > 1`)
	g.Expect(err).NotTo(HaveOccurred())
	for range 2 {
		input, err := policy.Input(Review{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(policy.Findings(t.Context(), input)).Error().To(HaveOccurred())
	}
}

func TestDefaultsThatReadTheObjectFollowIt(t *testing.T) {
	g := NewWithT(t)
	policy, err := compile(`name := upper(input.object.name)
defaults contains {"path": ["a"], "value": name}`)
	g.Expect(err).NotTo(HaveOccurred())
	for name, want := range map[string]string{"x": "X", "y": "Y"} {
		review := Review{Object: map[string]any{"name": name}}
		g.Expect(policy.Defaults(t.Context(), review)).To(ConsistOf(HaveField("Value", want)))
	}
}

func TestFactsReachRegoAsTheirJSON(t *testing.T) {
	g := NewWithT(t)
	value := map[string]any{"list": []any{"a", true, nil, int64(9007199254740993), 1e6, 0.5}, "empty": map[string]any{}}
	at := language.Position{Line: 2, Column: 3}
	gathered := &contract.Facts{
		Documents: map[string]*contract.Parsed{
			"keyed": {
				Value: value,
				Keys:  []language.Key{{Position: at, Path: fieldpath.New("list").At(1), Name: "list", Value: true, Type: "bool"}},
			},
			"false":  {Value: false, Keys: []language.Key{}},
			"broken": {Error: &language.SyntaxError{Position: at, Message: "m"}},
		},
		Secrets: map[string]*contract.Secret{"s": {Exists: true, Keys: []string{"k"}}},
		Objects: map[string]*contract.Objects{"some": {Items: []map[string]any{value}, Partial: true}, "none": {}},
		Kinds:   map[string]*contract.Kind{"k": {Served: true}},
		Access:  map[string]*contract.Access{"a": {}},
	}
	want, err := json.Marshal(gathered)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(factsValue(gathered)).To(WithTransform(ast.Value.String, MatchJSON(want)))
}

func TestANeedIsReturnedAgainOnlyIfItHasChanged(t *testing.T) {
	g := NewWithT(t)
	policy, err := compile(`
needs.secrets.same := {"name": "same", "path": ["a"]}
needs.secrets.changed := {"name": "before", "path": ["a"]} if not input.facts.secrets.same
needs.secrets.changed := {"name": "after", "path": ["a"]} if input.facts.secrets.same
needs.configmaps.added := {"name": "added", "path": ["a"]} if input.facts.secrets.same
` + denies)
	g.Expect(err).NotTo(HaveOccurred())
	input, err := policy.Input(Review{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(policy.Needs(t.Context(), input)).
		To(And(HaveField("Secrets", HaveLen(2)), HaveField("ConfigMaps", BeEmpty())))

	input, err = input.WithFacts(&contract.Facts{Secrets: map[string]*contract.Secret{"same": {}}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(policy.Needs(t.Context(), input)).To(And(
		HaveField("Secrets", ConsistOf(HaveField("Name", "after"))), HaveField("ConfigMaps", HaveKey("added"))))
	g.Expect(policy.Needs(t.Context(), input)).To(BeZero())
}
