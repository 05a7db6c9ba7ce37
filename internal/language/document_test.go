package language

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/fieldpath"
)

func TestKeysHaveTypesAndLines(t *testing.T) {
	for format, example := range map[Format]struct{ text, keys string }{
		TOML: {
			"\ufeffa = 8.0\n[[e]]\n[e.x]\n[[e]]\n[e.y]\nd = 1979-05-27\nl = [\n 1,\n {k = true},\n]\n",
			"a:float:1 e:array:2 e[0]:table:2 e[0].x:table:3 e[1]:table:4 e[1].y:table:5 e[1].y.d:datetime:6 " +
				"e[1].y.l:array:7 e[1].y.l[0]:integer:8 e[1].y.l[1]:table:9 e[1].y.l[1].k:bool:9",
		},
		JSON: {"{\"a\": 1,\n\"a\": [\nnull,\n{\"b\": \"c\"}]}", "a:array:2 a[0]:null:3 a[1]:table:4 a[1].b:string:4"},
		YAML: {"---\na: &x\n  b: yes\nc:\n- *x\n---\n", "a:table:2 a.b:bool:3 c:array:4 c[0]:table:5 c[0].b:bool:3"},
	} {
		g := NewWithT(t)
		parsed, err := Parse(format, example.text)
		g.Expect(err).NotTo(HaveOccurred())
		var keys []string
		for _, key := range parsed.Keys() {
			keys = append(keys, fmt.Sprintf("%s:%s:%d", key.Path, key.Type, key.Line))
		}
		g.Expect(strings.Join(keys, " ")).To(Equal(example.keys))
	}
}

func TestAnAbsentKeyStandsAtItsParent(t *testing.T) {
	g := NewWithT(t)
	parsed, err := Parse(TOML, "\n  [http]\n")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed.Position(fieldpath.New("http", "addr"))).To(Equal(Position{Line: 2, Column: 4}))
}

func TestJSONValueKeepsWhatJSONLacks(t *testing.T) {
	g := NewWithT(t)
	parsed, err := Parse(TOML, "v = [inf, -inf, nan, 9007199254740993, 07:32:00, 1979-05-27T07:32:00Z]")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed.JSONValue()).To(HaveKeyWithValue("v",
		[]any{"inf", "-inf", "nan", int64(9007199254740993), "07:32:00", "1979-05-27T07:32:00Z"}))
}

func TestSyntaxErrorsGiveTheLineAndNoText(t *testing.T) {
	for _, example := range []struct {
		format Format
		text   string
	}{
		{TOML, "a = 1\nb = Zq"},
		{TOML, "a = 1\nb = \"x\" Zq"},
		{TOML, "a = 1\nb = \"\\Z\""},
		{TOML, "a = 1\nb = 7e77777"},
		{TOML, "a = 1\nb = 77777777777777777777777"},
		{TOML, "a = 1\na = 7"},
		{TOML, "[a]\n[a]"},
		{JSON, "{\n\"a\": Zq}"},
		{YAML, "a: 1\nb: Zq: 7"},
	} {
		g := NewWithT(t)
		_, err := Parse(example.format, example.text)
		syntax, ok := errors.AsType[*SyntaxError](err)
		g.Expect(ok).To(BeTrue(), "%q gave %v", example.text, err)
		g.Expect(syntax.Line).To(Equal(2), example.text)
		g.Expect(syntax.Message).To(MatchRegexp(`^[^Z7]{10,}$`))
	}
}

func TestYAMLErrorsWithoutALineQuoteNoText(t *testing.T) {
	for _, text := range []string{"a: *Zq", "a: !!int Zq", "? [Zq]\n: 1", "a: 1\n---\nZq: 2"} {
		_, err := Parse(YAML, text)
		NewWithT(t).Expect(err).To(MatchError(Not(ContainSubstring("Zq"))), text)
	}
}

func TestBase64IgnoresLineBreaksOnly(t *testing.T) {
	g := NewWithT(t)
	parsed, err := Reader{Format: JSON, Base64: true}.Read("eyJh\r\nIjoxfQ==\n")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed.Value).To(Equal(map[string]any{"a": int64(1)}))
	_, err = Reader{Format: JSON, Base64: true}.Read("eyJhIjoxfQ")
	g.Expect(err).To(MatchError(ContainSubstring("not padded standard base64")))
}

func TestJSONTellsOfRepeatedKeys(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Parse(JSON, `{"a": [{"b": 1, "b": 2}]}`)).To(HaveField("RepeatsKeys", true))
	g.Expect(Parse(JSON, `{"a": [{"b": 1}, {"b": 2}]}`)).To(HaveField("RepeatsKeys", false))
}

func TestYAMLMayStartWithEmptyDocuments(t *testing.T) {
	g := NewWithT(t)
	parsed, err := Parse(YAML, "---\n# Source: a\n--- # b\r\na: 1\n")
	g.Expect(parsed, err).To(HaveField("Value", HaveKey("a")))
	g.Expect(parsed.Position(fieldpath.New("a")).Line).To(Equal(4))
}

func TestLimits(t *testing.T) {
	var manyKeys, aliases strings.Builder
	for i := range tomlLimits.values + 1 {
		fmt.Fprintf(&manyKeys, "k%d = 1\n", i)
	}
	aliases.WriteString("a0: &a0 [x, x]\n")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	deep := strings.Repeat("[", 101) + strings.Repeat("]", 101)
	for _, example := range []struct {
		format     Format
		text, unit string
	}{
		{TOML, "#" + strings.Repeat("x", tomlLimits.bytes), "bytes"},
		{TOML, manyKeys.String(), "keys and list items"},
		{TOML, "a = " + deep, "levels of nesting"},
		{TOML, strings.Repeat("a.", 101) + "a = 1", "levels of nesting"},
		{JSON, deep, "levels of nesting"},
		{JSON, "[" + strings.Repeat("1,", jsonLimits.values) + "1]", "keys and list items"},
		{YAML, aliases.String(), "bytes once aliases are expanded"},
		{
			YAML, "a: &a " + strings.Repeat("x", 1000) + "\nb: [" + strings.Repeat("*a,", 100) + "]",
			"bytes once aliases are expanded",
		},
		{YAML, "a: &a [" + strings.Repeat("x,", 30_000) + "]\nb: *a", "keys and list items"},
		// The limit comes before the parser, which would find the list unclosed.
		{YAML, "[" + strings.Repeat("1,", yamlLimits.values), "keys, list items and commas"},
		{TOML, strings.Repeat("k", 1000) + " = [" + strings.Repeat("1,", 1000) + "]", "full paths of its keys"},
		{JSON, `{"` + strings.Repeat("k", 20_000) + `": [` + strings.Repeat("1,", 1000) + "1]}", "full paths of its keys"},
		{YAML, "&a [*a]", "levels of nesting"},
		{YAML, "a: &a " + strings.Repeat("x", 1<<20) + "\nb: *a", "bytes once aliases are expanded"},
	} {
		_, err := Parse(example.format, example.text)
		NewWithT(t).Expect(err).To(MatchError(HaveSuffix(example.unit)), "%s %.30q", example.format, example.text)
	}
}
