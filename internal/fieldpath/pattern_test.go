package fieldpath

import (
	"fmt"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func parsed(t *testing.T, text string) (value map[string]any) {
	t.Helper()
	NewWithT(t).Expect(yaml.Unmarshal([]byte(text), &value)).To(Succeed())
	return value
}

func TestPatterns(t *testing.T) {
	object := parsed(t, `{a: [{s: 1}, {t: {s: 2}}], m: {x.y: {s: 3}}, s: 4}`)
	for text, want := range map[string]string{
		"s": "[s]", "a[*].s": "[a[0].s]", "m.*.s": `[m["x.y"].s]`, `m["x.y"]`: `[m["x.y"]]`, "m[*]": "[]", "a.*": "[]",
		"**.s": `[s a[0].s a[1].t.s m["x.y"].s]`,
	} {
		g := NewWithT(t)
		pattern, err := ParsePattern(text)
		g.Expect(pattern.String(), err).To(Equal(text))
		g.Expect(fmt.Sprint(pattern.Find(object))).To(Equal(want), text)
	}
	for text, want := range map[string]string{
		"": "start", ".a": "start", "a[0]": "[*]", "a[]": "[*]", "a..b": `after "a"`, "a b": `after "a"`,
		`a["x*"]`: `after "a"`, `a[""]`: `after "a"`, `a["b`: `after "a"`, "a.***": `after "a.**"`, "a.é": `after "a"`,
	} {
		NewWithT(t).Expect(ParsePattern(text)).Error().To(MatchError(ContainSubstring(want)), text)
	}
}

func TestDifferentPatternsHaveDifferentKeys(t *testing.T) {
	lists := [][]Pattern{nil, {{}}, {{""}}, {{"a", "b"}}, {{"a"}, {"b"}}, {{"ab"}}, {{"a;1:b"}}, {{"a1:b"}}}
	keys := map[string]bool{"": true}
	for _, patterns := range lists {
		keys[Key(patterns...)] = true
	}
	NewWithT(t).Expect(keys).To(HaveLen(len(lists) + 1))
}

func TestAProjectionKeepsPositions(t *testing.T) {
	object := parsed(t, `{a: [{x: 1}, {s: 2, t: 3, x: 4}], b: {s: 5, x: 6}, c: 7}`)
	NewWithT(t).Expect(Project(object, []Pattern{{"a", AnyItem, "s"}, {"a", AnyItem, "t"}, {"b", "s"}, {"d"}})).
		To(Equal(parsed(t, `{a: [{}, {s: 2, t: 3}], b: {s: 5}}`)))
}

// policies/upfront/declared has the same cases.
func TestConditions(t *testing.T) {
	object := parsed(t, `{url: "ssh://a", a: [{s: x, flag: false}, {s: z}]}`)
	for want, conditions := range map[string][]Condition{
		"[a[0].s]": {
			{Up: new(1), Steps: []string{"flag"}, Exists: new(true)},
			{Up: new(1), Steps: []string{"flag"}, In: []string{"false"}},
		},
		"[a[1].s]":        {{Up: new(1), Steps: []string{"flag"}, NotIn: []string{"false"}}, {Up: new(0), In: []string{"z"}}},
		"[a[0].s a[1].s]": {{Steps: []string{"url"}, Matches: regexp.MustCompile("^ssh:")}},
	} {
		for _, condition := range conditions {
			NewWithT(
				t,
			).Expect(fmt.Sprint(Selection{[]string{"a", AnyItem, "s"}, []Condition{condition}}.Find(object))).
				To(Equal(want))
		}
	}
}
