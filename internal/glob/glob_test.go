package glob

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAStarIsSpecialInBothForms(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		matches       bool
	}{
		{"shop", "shop", true},
		{"shop", "shops", false},
		{"shop", "my-shop", false},
		{"*", "", true},
		{"team-*", "team-", true},
		{"team-*", "team-a", true},
		{"team-*", "my-team-a", false},
		{"*-a-*", "team-a-shop", true},
		{"team-*", "team-a/shop", false},
		{"*/*", "team/shop", true},
		{"a.*", "abc", false},
		{"a?*", "abc", false},
		{"a?*", "a?c", true},
		{"[ab]*", "ac", false},
		{"[*", "[a", true},
		{`a\*`, `a\b`, true},
		{`a\*`, "a*", false},
	} {
		g := NewWithT(t)
		g.Expect(Match(test.pattern, test.name)).To(Equal(test.matches), "Match: %+v", test)
		expression := regexp.MustCompile(Regexp([]string{test.pattern}))
		g.Expect(expression.MatchString(test.name)).To(Equal(test.matches), "Regexp: %+v", test)
	}
}

func TestOneOfSeveralPatternsMustMatchTheWholeName(t *testing.T) {
	g := NewWithT(t)
	patterns := []string{"shop", "team-*"}
	expression := regexp.MustCompile(Regexp(patterns))
	for name, matches := range map[string]bool{"shop": true, "team-a": true, "shops": false, "my-team-a": false} {
		g.Expect(Any(patterns, name)).To(Equal(matches), name)
		g.Expect(expression.MatchString(name)).To(Equal(matches), name)
	}
	g.Expect(Any(nil, "shop")).To(BeFalse())
	g.Expect("shop").NotTo(MatchRegexp(Regexp(nil)))
}
