package report

import (
	"fmt"
	"io"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/offline"
)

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
