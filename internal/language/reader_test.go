package language

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTOML10(t *testing.T) {
	for text, want := range map[string]string{
		"a = {b = [\n1,\n], c = '}'} # ,}\nd = \"\\\\e\"\ne = '\\x'": "",
		"a = 07:32:00\nb = 1979-05-27 07:32:00-07:00\nc = \"07:32\"": "",
		"a = 1\nb = {c = 1,}":   "line 2: a comma",
		"a = {\nb = 1}":         "line 1: a line break",
		`a = "\e"`:              "the escape",
		`a = """"\x41"""`:       "the escape",
		"a = 07:32":             "without seconds",
		"a = 1979-05-27T07:32Z": "without seconds",
	} {
		g := NewWithT(t)
		g.Expect(Reader{Format: TOML}.Read(text)).Error().NotTo(HaveOccurred(), text)
		if _, err := (Reader{Format: TOML, Version: TOML10}).Read(text); want == "" {
			g.Expect(err).NotTo(HaveOccurred(), text)
		} else {
			g.Expect(err).To(MatchError(ContainSubstring(want)), text)
		}
	}
}

func TestAnotherProgramsYAMLMayHaveTagsAndSeveralDocuments(t *testing.T) {
	g, reader := NewWithT(t), Reader{Format: YAML, SyntaxOnly: true}
	g.Expect(reader.Read("a: !env HOME\n---\n[1]: .inf\n")).Error().NotTo(HaveOccurred())
	g.Expect(reader.Read("a: 1\n---\nb: [\n")).Error().To(BeAssignableToTypeOf(&SyntaxError{}))
}
