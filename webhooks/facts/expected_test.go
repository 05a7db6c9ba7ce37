package facts

import (
	"context"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/policies/contract"
)

// writing has no Secret. Its kinds behave as they are named.
type writing struct{ Source }

func (writing) Secret(context.Context, contract.SecretNeed) (*contract.Secret, error) {
	return &contract.Secret{}, nil
}

func (writing) Kind(_ context.Context, need contract.KindNeed) (*contract.Kind, error) {
	if need.Kind == "Undiscovered" {
		return nil, errors.New("discovery failed")
	}
	return &contract.Kind{}, nil
}

func (writing) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	switch need.Kind {
	case "Broken":
		return nil, errors.New("the list failed")
	case "Ungranted", "Optional":
		return nil, &GrantError{error: errors.New("forbidden"), privileged: true}
	case "HiddenFromUser":
		return nil, &GrantError{error: errors.New("forbidden")}
	case "Present":
		return &contract.Objects{Items: []map[string]any{{"metadata": map[string]any{"name": "db"}}}}, nil
	}
	return &contract.Objects{}, nil
}

func TestAWriterThatCannotBeReadIsNoAbsence(t *testing.T) {
	const told = `not checked: whether any KIND writes Secret "db": `
	for kinds, want := range map[string]struct {
		writer, cause string
		unread        bool
	}{
		"Empty":          {},
		"Present Broken": {writer: `Present "db"`},
		"Broken Empty":   {writer: "perhaps an unreadable Broken", unread: true, cause: "the list failed"},
		"Undiscovered":   {writer: "perhaps an unreadable Undiscovered", unread: true, cause: "discovery failed"},
		"HiddenFromUser": {writer: "perhaps an unreadable HiddenFromUser", unread: true, cause: "forbidden"},
		"Ungranted":      {writer: "perhaps an unreadable Ungranted", unread: true, cause: "forbidden"},
		"Optional":       {cause: "upfront may not list them"},
	} {
		t.Run(kinds, func(t *testing.T) {
			g, set := NewWithT(t), newSet(writing{})
			set.Writers = func() (writers []Writer) {
				for kind := range strings.FieldsSeq(kinds) {
					writers = append(writers, Writer{
						Kind: schema.GroupVersionKind{Version: "v1", Kind: kind}, Writes: "Secret",
						Names: fieldpath.Selection{Steps: []string{"metadata", "name"}}, Optional: kind == "Optional",
					})
				}
				return writers
			}
			needs := contract.Needs{Secrets: map[string]contract.SecretNeed{"login": {Name: "db", WriterKinds: true}}}
			g.Expect(set.Gather(t.Context(), needs)).To(BeTrue())
			fact := set.Secrets["login"]
			g.Expect(strings.Join(fact.Writers, ", ")).To(Equal(want.writer))
			g.Expect(len(fact.UnreadWriters) > 0).To(Equal(want.unread))

			warning := BeEmpty()
			if want.cause != "" {
				warning = ConsistOf(HaveField("Message", strings.Replace(told, "KIND", strings.Fields(kinds)[0], 1)+want.cause))
			}
			g.Expect(set.UnreadWriters(finding.List{{Severity: finding.Error}})).To(warning)
			g.Expect(len(set.UnreadWriters(nil)) > 0).To(Equal(want.unread))
		})
	}
}

func TestADocumentTooLargeToParseIsSaidNotToBeChecked(t *testing.T) {
	g, set := NewWithT(t), newSet(writing{})
	text := strings.Repeat("a", 1<<20)
	need := contract.DocumentNeed{Format: language.TOML, Text: &text, SyntaxOnly: true}
	g.Expect(set.Gather(t.Context(), contract.Needs{Documents: map[string]contract.DocumentNeed{"config": need}})).
		To(BeTrue())
	g.Expect(set.Documents).To(BeEmpty())
	g.Expect(set.Findings()).
		To(ConsistOf(And(HaveField("Rule", finding.RuleNotChecked), HaveField("Severity", finding.Warning))))
}
