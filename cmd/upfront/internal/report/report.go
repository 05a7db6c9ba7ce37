// Package report writes the result of a check for people and for programs.
// In every format, text from the inputs stays text.
package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/offline"
)

// Options are what formats may heed.
type Options struct {
	// Strict counts a warning as a failure.
	Strict bool
	Color  bool
}

// Formats are the writers, by name.
var Formats = map[string]func(io.Writer, *offline.Result, Options) error{
	"text": writeText, "json": writeJSON, "sarif": writeSARIF, "junit": writeJUnit, "github": writeGitHub,
}

// unusable takes the place of a rule where an input got no verdict.
const unusable = "unusable-input"

type summary struct {
	Checked    int `json:"checked"`
	Admitted   int `json:"admitted"`
	Refused    int `json:"refused"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	PassedOver int `json:"passedOver"`
	Unusable   int `json:"unusable"`

	PassedOverKinds map[string]int `json:"passedOverKinds"`

	Incomplete int `json:"incomplete,omitempty"`
	// UnvalidatedKinds counts those of them whose schema is not known.
	UnvalidatedKinds map[string]int `json:"unvalidatedKinds,omitempty"`

	// Only an audit has these.
	PassedOverReasons map[string]int `json:"passedOverReasons,omitempty"`
	UnlistedKinds     []string       `json:"unlistedKinds,omitempty"`
}

func summarize(result *offline.Result) summary {
	s := summary{
		Checked: len(result.Verdicts), Unusable: len(result.Problems), UnvalidatedKinds: map[string]int{},
		PassedOverKinds: result.PassedOver, PassedOverReasons: result.PassedOverReasons,
		UnlistedKinds: slices.Compact(slices.Sorted(slices.Values(result.Unlisted))),
	}
	for _, verdict := range result.Verdicts {
		if verdict.Fails(false) {
			s.Refused++
		} else if verdict.Incomplete {
			s.Incomplete++
			if verdict.LacksSchema {
				s.UnvalidatedKinds[verdict.Kind]++
			}
		}
		for _, f := range verdict.Findings {
			if f.Severity == finding.Error {
				s.Errors++
			} else {
				s.Warnings++
			}
		}
	}
	s.Admitted = s.Checked - s.Refused - s.Incomplete
	for _, count := range result.PassedOver {
		s.PassedOver += count
	}
	return s
}

// String leaves out what is zero, so that a search for "warning" finds only warnings.
func (s summary) String() string {
	parts := []string{fmt.Sprintf("Checked %s: %d admitted", plural(s.Checked, "resource"), s.Admitted)}
	if s.Incomplete > 0 {
		parts = append(parts, fmt.Sprintf("%d judged only in part", s.Incomplete))
	}
	if s.Refused > 0 {
		parts = append(parts, fmt.Sprintf("%d refused with %s", s.Refused, plural(s.Errors, "error")))
	}
	if s.Warnings > 0 {
		parts = append(parts, plural(s.Warnings, "warning"))
	}
	text := strings.Join(parts, ", ") + "."
	if len(s.UnvalidatedKinds) > 0 {
		text += fmt.Sprintf(" Not validated, for lack of a schema: %s.", listCounts(s.UnvalidatedKinds))
	}
	if len(s.PassedOverReasons) > 0 {
		text += fmt.Sprintf(" Passed over %d (%s).", s.PassedOver, listCounts(s.PassedOverReasons))
	} else if s.PassedOver > 0 {
		text += fmt.Sprintf(" Passed over %d with no schema or policy (%s).", s.PassedOver, listCounts(s.PassedOverKinds))
	}
	if len(s.UnlistedKinds) > 0 {
		text += fmt.Sprintf(" Passed over what could not be listed: %s.", strings.Join(s.UnlistedKinds, ", "))
	}
	if s.Unusable > 0 {
		text += fmt.Sprintf(" %s could not be used.", plural(s.Unusable, "input"))
	}
	return escapeLine(text)
}

func listCounts(counts map[string]int) string {
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[what], what))
	}
	return strings.Join(parts, ", ")
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

func subject(verdict offline.Verdict) string {
	return finding.Printable(fmt.Sprintf("%s %q", verdict.Kind, verdict.Name))
}

// findingText is a finding without its place in the file.
func findingText(verdict offline.Verdict, f offline.Finding) string {
	return subject(verdict) + ": " + f.String()
}

// escapeLine makes a line safe for a terminal and for a CI log, whose
// runner obeys "::" at the start of a line and "##[" anywhere in it.
func escapeLine(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = "./" + line
	}
	return ciCommandEscapes.Replace(finding.Printable(line))
}

var ciCommandEscapes = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// ExitError is the exit code of a command that has said all there is to say.
type ExitError int

// The exit codes other than 0.
const (
	ErrRefused ExitError = 1
	// ErrUnusable is for a call or an input that cannot be used.
	ErrUnusable ExitError = 2
)

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Exit returns the exit code for a result, or nil for 0.
func Exit(result *offline.Result, strict bool) error {
	fails := func(v offline.Verdict) bool { return v.Fails(strict) }
	switch {
	case len(result.Problems) > 0:
		return ErrUnusable
	case strict && len(result.Unchecked) > 0, slices.ContainsFunc(result.Verdicts, fails):
		return ErrRefused
	}
	return nil
}

const bold = "1"

var severityStyles = map[finding.Severity]string{finding.Error: "1;31", finding.Warning: "1;33"}

func writeText(out io.Writer, result *offline.Result, options Options) error {
	writeFindings(out, result, options)
	_, err := fmt.Fprintln(out, summarize(result))
	return err
}

// writeFindings writes one line for each finding, in the form that editors know from compilers.
func writeFindings(out io.Writer, result *offline.Result, options Options) {
	paint := func(style, text string) string {
		if !options.Color {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	for _, verdict := range result.Verdicts {
		for _, f := range verdict.Findings {
			place, severity := paint(bold, escapeLine(f.At.String())), paint(severityStyles[f.Severity], string(f.Severity))
			fmt.Fprintf(out, "%s: %s: %s\n", place, severity, escapeLine(findingText(verdict, f)))
		}
	}
}

// Warn writes a warning that is about no resource.
func Warn(stderr io.Writer, text string) {
	fmt.Fprintln(stderr, "upfront: warning:", finding.Printable(text))
}

// Problems writes what was not checked, the notes for a policy's author, and each input that could not be used.
func Problems(stderr io.Writer, result *offline.Result) {
	for _, what := range result.Unchecked {
		Warn(stderr, "not checked: "+what)
	}
	for _, note := range result.Notes {
		fmt.Fprintln(stderr, escapeLine(note))
	}
	for _, problem := range result.Problems {
		fmt.Fprintln(stderr, escapeLine("upfront: "+problem.String()))
	}
}

// Diagnostics writes the problems and the findings, for a command whose output is something else.
func Diagnostics(stderr io.Writer, result *offline.Result) {
	Problems(stderr, result)
	writeFindings(stderr, result, Options{})
}
