package main

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

const sums = `# METADATA
# description: Sums. They are small.
package lib.sums

# METADATA
# description: The halves of a number.
halves(number) := {_half(number)} if number > 0

_half(number) := number / 2
`

func libraryOf(text string) fstest.MapFS {
	return fstest.MapFS{"lib/sums/sums.rego": {Data: []byte(text)}}
}

func TestTheLibrarysPageShowsWhatAnExampleEvaluatesTo(t *testing.T) {
	g := NewWithT(t)
	lib, err := evaluatedLibrary(t.Context(), libraryOf(sums), []byte("sums.halves: sums.halves(8)"))
	g.Expect(err).NotTo(HaveOccurred())
	text, err := render("library.md.tmpl", lib)
	g.Expect(string(text), err).To(And(
		ContainSubstring("| [`sums`](#sums) | Sums |\n"),
		HaveSuffix("### `sums.halves(number)`\n\nThe halves of a number.\n\n```rego\nsums.halves(8)\n# {4}\n```\n"),
	))
}

func TestTheLibrarysPageFails(t *testing.T) {
	const sound = "sums.halves: sums.halves(8)\n"
	for name, c := range map[string]struct{ more, examples, want string }{
		"without an example":    {"", "", "sums.halves: has no example"},
		"without a description": {"\nzero := 0\n", sound + "sums.zero: sums.zero", "sums.zero: has no description"},
		"if it is undefined":    {"", "sums.halves: sums.halves(0)", "has 0 results"},
		"if it errs":            {"", "sums.halves: sums.halves(1 / 0)", "divide by zero"},
		"if it is of another":   {"", "sums.halves: sums._half(8)", "does not use it"},
		"if it is left over":    {"", sound + "sums.gone: sums.gone", "sums.gone: has an example, but"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := evaluatedLibrary(t.Context(), libraryOf(sums+c.more), []byte(c.examples))
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
		})
	}
}
