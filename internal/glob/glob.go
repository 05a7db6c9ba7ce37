// Package glob matches names by patterns in which * stands for any text without a slash.
package glob

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var literal = strings.NewReplacer(`\`, `\\`, `?`, `\?`, `[`, `\[`)

// IsPattern reports whether text can match more than itself.
func IsPattern(text string) bool { return strings.Contains(text, "*") }

// Match reports whether pattern matches all of name.
func Match(pattern, name string) bool {
	if !IsPattern(pattern) {
		return pattern == name
	}
	matched, _ := path.Match(literal.Replace(pattern), name) // Nothing is left that could be malformed.
	return matched
}

// Any reports whether one of patterns matches name.
func Any(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, name) })
}

// Regexp is Any as a regular expression.
func Regexp(patterns []string) string {
	choices := make([]string, len(patterns))
	for i, pattern := range patterns {
		choices[i] = strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, "[^/]*")
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}
