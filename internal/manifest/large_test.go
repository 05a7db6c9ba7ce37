package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
)

// summary tells all that was read, and where, apart from the padding.
func summary(in manifest.Inputs) (lines []string) {
	for _, object := range in.Objects {
		delete(object.Object, "pad")
		lines = append(lines, fmt.Sprint(object.Object, object.Locate(nil, language.Position{}),
			object.Locate(fieldpath.New("spec", "text"), language.Position{Line: 2, Column: 3})))
	}
	for _, problem := range in.Problems {
		lines = append(lines, fmt.Sprint(problem, problem.NotKubernetes))
	}
	return lines
}

func TestALargeDocumentReadsAsASmallOneDoes(t *testing.T) {
	t.Parallel()
	const items = "- apiVersion: v1\n  kind: B\n  spec:\n    text: |\n      - a\n      # b\n\n" +
		"# note\n-\n  spec: {port: 1}\n- 7\n- null\n- pad: PAD\n"
	indented := "  " + strings.ReplaceAll(strings.TrimSuffix(items, "\n"), "\n", "\n  ") + "\n"
	const jsonItems = "[\n " + json + `, {"spec": {"text": 1}}, 7, null,` + "\n" + `{"pad": "PAD"}]`
	for name, text := range map[string]string{
		"as kubectl prints": "apiVersion: v1\nitems:\n" + items + "kind: AList\nmetadata: {}\n",
		"indented":          plain + "---\napiVersion: v1\nkind: AList\nitems:\n" + indented + "---\n" + plain,
		"items first":       "items:\n" + items + "apiVersion: v1\nkind: AList",
		"a shared anchor":   "apiVersion: v1\nkind: AList\nitems:\n- spec: &s {a: 1}\n- spec: *s\n  pad: PAD\n",
		"JSON":              json + ` {"items": ` + jsonItems + `, "apiVersion": "v1", "kind": "AList"}`,
		"JSON items twice":  `{"apiVersion": "v1", "kind": "AList", "items": [{"a": 1}], "items": ` + jsonItems + "}",
		"a List in a List": `{"apiVersion": "v1", "kind": "List", "items": [` +
			`{"apiVersion": "v1", "kind": "AList", "items": ` + jsonItems + "}]}",
		"an object":          plain + "pad: PAD\n",
		"no apiVersion":      "kind: A\npad: PAD\n",
		"items without kind": "items:\n" + items,
		"YAML data":          "# note\npad: PAD\n",
		"JSON data":          `{"a": {"apiVersion": "v1"}, "Kind": "A", "pad": "PAD"}`,
		"a JSON array":       `[{"apiVersion": "v1"}, "PAD"]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			small, large := read(text), read(strings.Replace(text, "PAD", strings.Repeat("x", 1<<20), 1))
			NewWithT(t).Expect(text).To(ContainSubstring("PAD"))
			NewWithT(t).Expect(summary(large)).To(And(Not(BeEmpty()), Equal(summary(small))))
		})
	}
}

func TestOnlyTheValuesOfOneObjectAreLimited(t *testing.T) {
	t.Parallel()
	repeat := func(text string) string { return strings.Repeat(text, manifest.MaxValues+1) }
	const tooMany = "more than 200000 keys and list items"
	numbers := strings.Repeat("1,", 999)
	aliases := "\nb: [" + strings.Repeat("*a,", 100) + "]"
	const jsonHead = `{"apiVersion": "v1", "kind": "AList", `
	for name, c := range map[string]struct{ text, problem string }{
		"a flow list":          {head + "a: [" + repeat("1,") + "]", tooMany},
		"a block list":         {head + "b: |\n  it's\na:\n" + repeat("- 1\n"), tooMany},
		"JSON":                 {jsonHead + `"metadata":{"name":"a\"", "a":[` + repeat("1,") + "1]}}", tooMany},
		"aliases":              {head + "a: &a " + repeat("x") + aliases, "once aliases are expanded"},
		"a block of text":      {head + "a: |-\n" + repeat("  - [1,\n"), ""},
		"a plain string":       {head + "a: x" + repeat("1,[{"), ""},
		"a quoted string":      {head + "a: 'it''s" + repeat("\n  [1,") + "'", ""},
		"a string in JSON":     {jsonHead + `"metadata":{"name":"` + repeat(`\",[`) + `"}}`, ""},
		"a YAML List":          {"apiVersion: v1\nkind: AList\nitems:\n" + strings.Repeat("- a: ["+numbers+"]\n", 201), ""},
		"a JSON List":          {jsonHead + `"items":[` + strings.Repeat(`{"a":[`+numbers+"1]},", 201) + "{}]}", ""},
		"many empty documents": {repeat("---\n") + plain, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, in := NewWithT(t), read(c.text)
			if c.problem == "" {
				g.Expect(in.Problems).To(BeEmpty())
				g.Expect(len(in.Objects)).To(BeNumerically(">", 0))
			} else {
				message := HaveField("Message", ContainSubstring(c.problem))
				g.Expect(in.Problems).To(ConsistOf(And(message, HaveField("NotKubernetes", false))))
			}
		})
	}
}
