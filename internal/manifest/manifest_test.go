package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
)

func read(text string) manifest.Inputs {
	return manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
}

const (
	head  = "apiVersion: v1\nkind: A\n"
	plain = head + "spec:\n  port: 1\n  text: |\n    é\n"
	json  = `{"apiVersion": "v1", "kind": "A", "spec": {"port": 1.0, "text": "é\n"}}`
)

func TestEverySpellingGivesTheSameObjects(t *testing.T) {
	t.Parallel()
	two := plain + "---\n" + plain
	encode := func(order unicode.Endianness, plain string) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return text
	}
	want := map[string]any{"apiVersion": "v1", "kind": "A", "spec": map[string]any{"port": int64(1), "text": "é\n"}}
	for name, text := range map[string]string{
		"plain":                            two,
		"CRLF":                             strings.ReplaceAll(two, "\n", "\r\n"),
		"byte-order mark":                  "\ufeff" + two,
		"UTF-16LE":                         encode(unicode.LittleEndian, two),
		"UTF-16BE":                         encode(unicode.BigEndian, two),
		"joined files":                     "\ufeff" + plain + "---\n\ufeff" + plain,
		"joined files that start with ---": "\ufeff---\r\n" + plain + "\ufeff---\r\n" + plain,
		"joined files in UTF-16": encode(unicode.LittleEndian, plain) +
			encode(unicode.LittleEndian, "---\r\n"+plain),
		"joined JSON":      "\ufeff" + json + "\ufeff" + json,
		"no final newline": strings.TrimSuffix(two, "\n"),
		"helm template": "---\n# Source: a.yaml\n" + plain +
			"--- # empty\n\n---\n# Source: b.yaml\n" + plain + "...\n---\nnull\n",
		"JSON stream":     json + json,
		"JSON, then YAML": json + "\n---\n" + plain,
		"nested Lists": `{"apiVersion": "v1", "kind": "List", "items": [` + json +
			`, {"apiVersion": "v1", "kind": "List", "items": [` + json + `]}]}`,
		"empty List": "{apiVersion: v1, kind: List, items: null}\n---\n" + two,
		"typed list, with anchors and a merge key": `{apiVersion: v1, kind: AList, ` +
			`items: [{spec: &s {port: 1, text: "é\n"}}, {spec: {<<: *s}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := read(text)
			NewWithT(t).Expect(in.Problems).To(BeEmpty())
			NewWithT(t).Expect(in.Objects).To(HaveExactElements(HaveField("Object", want), HaveField("Object", want)))
		})
	}
}

func TestRepeatedTopLevelKeys(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		plain + head + "spec: {}\n": "apiVersion -:1:1 -:7:1, kind -:2:1 -:8:1, spec -:3:1 -:9:1",

		"---\n  apiVersion: v1\n  kind: A\n  kind: B\n":                         "kind -:3:3 -:4:3",
		"apiVersion: v1\nkind: AList\nitems:\n- a: 1\nitems:\n- a: 2\n- a: 3\n": "items -:3:1 -:5:1",
		// Nothing is lost in these.
		head + plain:                            "",
		head + "spec: {a: 1, a: 2}\n":           "",
		head + "text: \"a\nkind: b\"\n":         "",
		head + "a: &a {x: 1}\n<<: *a\n<<: {}\n": "",
	} {
		var found []string
		in := read(text)
		for _, object := range in.Objects {
			for _, repeat := range object.Repeats() {
				found = append(found, fmt.Sprint(repeat.Key, " ", repeat.First, " ", repeat.Second))
			}
		}
		NewWithT(t).Expect(in.Problems).To(BeEmpty(), text)
		NewWithT(t).Expect(strings.Join(found, ", ")).To(Equal(want), text)
	}
}

func TestLocate(t *testing.T) {
	t.Parallel()
	var noPosition language.Position
	const block = head + "text: |-\n\n   a\n    é = b\n"
	for name, c := range map[string]struct {
		text, field string
		inner       language.Position
		want        string
	}{
		"a later document":   {plain + "---\n# note\n" + plain, "spec.port", noPosition, "-:12:3"},
		"an absent field":    {plain, "spec.absent", noPosition, "-:3:1"},
		"an absent parent":   {"---\n# note\n" + plain, "absent.name", noPosition, "-:3:1"},
		"JSON on one line":   {json + " " + json, "spec", noPosition, fmt.Sprintf("-:1:%d", len(json)+36)},
		"an item of a List":  {"apiVersion: v1\nkind: AList\nitems:\n- a: 1\n- a: 2\n  b: 3\n", "b", noPosition, "-:6:3"},
		"a merged field":     {head + "a: &a\n  port: 1\nspec:\n  <<: [*a]\n", "spec.port", noPosition, "-:4:3"},
		"a literal block":    {block, "text", language.Position{Line: 3, Column: 7}, "-:6:9"},
		"past a block's end": {head + "text: |\n  a = [\nb: 1\n", "text", language.Position{Line: 2, Column: 1}, "-:4:3"},
		"an aliased block":   {head + "a: &a |\n  x = 1\ntext: *a\n", "text", language.Position{Line: 1, Column: 5}, "-:4:7"},
		"a quoted string":    {head + `text: "a\nb"`, "text", language.Position{Line: 2, Column: 1}, "-:3:1"},
		"a block of base64":  {head + "text: |\n  YTog\n  MQo=\n", "text", language.Position{Line: 2, Column: 1}, "-:3:1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			objects := read(c.text).Objects
			NewWithT(t).Expect(objects).NotTo(BeEmpty())
			place := objects[len(objects)-1].Locate(fieldpath.Parse(c.field, nil), c.inner)
			NewWithT(t).Expect(place.String()).To(Equal(c.want))
		})
	}
}

func TestProblemsNameTheCauseAndQuoteNothing(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		"password: *hunter2":                  "unknown anchor",
		"password: &hunter2 [*hunter2]":       "contains itself",
		"password: !!int hunter2":             "cannot decode",
		"password: {{ hunter2 }}":             "invalid map key",
		"password: hunter2: a":                "mapping values are not allowed",
		"password: \"hunter2":                 "unexpected end",
		"a:\n\tb: hunter2":                    "not tabs",
		"a:\u00a0hunter2\nb: 1":               "no-break space",
		"password: .inf":                      ".inf",
		"--- hunter2":                         "only a comment",
		"hunter2":                             "no kind",
		"kind: Secret\napiVersion: [hunter2]": "no apiVersion",
		"a: hunter2\n...\nb: 1":               "not valid YAML",
		"a: hunter2\r---\rb: 1":               "CR alone",
		"a\x00:\x00 \x00":                     "control characters",
		json + json + `{"a": hunter2}`:        "not valid JSON",
	} {
		problems := read(text).Problems
		message := And(ContainSubstring(cause), Not(ContainSubstring("hunter")))
		NewWithT(t).Expect(problems).To(ConsistOf(HaveField("Message", message)), text)
	}
}
