// Package finding describes what is wrong with an object.
package finding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"upfront.dev/upfront/internal/fieldpath"
)

// Severity says whether a finding refuses.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one fault: its rule, its place and its fix.
type Finding struct {
	Rule     string
	Severity Severity
	// Path is the field of the object.
	Path fieldpath.Path
	// Key, Line and Column lie inside the document that the field embeds.
	Key          fieldpath.Path
	Line, Column int
	Message      string
	Hint         string
	// Private, if set, replaces Hint for whoever may see it.
	Private *Private
	// Value is what the author wrote there, and Anchor is Path and Key with list
	// items known by their names. Ratcheting compares them; nothing prints them.
	Value  any
	Anchor string
	// Unenforced marks a warning that would be an error if its guard enforced.
	Unenforced bool
}

// Text is the finding without its place.
func (f Finding) Text() string {
	text := f.Message
	if f.Hint != "" {
		text += "; " + f.Hint
	}
	return Printable(fmt.Sprintf("%s [%s]", text, f.Rule))
}

// String is the finding on one line.
func (f Finding) String() string {
	place := cmp.Or(f.Path.String(), "(object)")
	if f.Line > 0 {
		place += ", line " + strconv.Itoa(f.Line)
	}
	return place + ": " + f.Text()
}

// Printable escapes whatever could end a line or steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

var patternSuffix = regexp.MustCompile(`(?s) \((e\.g\.|regex used).*`)

// WithoutPattern cuts the examples and the regular expression that end Kubernetes' messages about names.
func WithoutPattern(message string) string { return patternSuffix.ReplaceAllString(message, "") }

// List is a verdict: the object is refused if any finding is an error.
type List []Finding

// Refuses reports whether any finding is an error.
func (l List) Refuses() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Only returns the findings of one severity.
func (l List) Only(severity Severity) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity != severity })
}

// Sorted orders the findings by place, errors first, and drops repeats.
func (l List) Sorted() List {
	slices.SortFunc(l, compare)
	return slices.CompactFunc(l, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity),
		slices.CompareFunc(a.Path, b.Path, compareSteps),
		cmp.Compare(a.Line, b.Line),
		slices.CompareFunc(a.Key, b.Key, compareSteps),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
	)
}

func compareSteps(a, b fieldpath.Step) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Index, b.Index))
}
