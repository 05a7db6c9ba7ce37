package report

import (
	"bufio"
	"fmt"
	"io"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/offline"
)

const bold = "1"

var severityStyles = map[finding.Severity]string{finding.Error: "1;31", finding.Warning: "1;33"}

func writeText(out io.Writer, result *offline.Result, options Options) error {
	if err := Findings(out, result, options); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, summarize(result))
	return err
}

// Findings writes one line for each finding, in the form that editors know from compilers.
func Findings(out io.Writer, result *offline.Result, options Options) error {
	paint := func(style, text string) string {
		if !options.Color {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	lines := bufio.NewWriter(out)
	for _, verdict := range result.Verdicts {
		for _, f := range verdict.Findings {
			fmt.Fprintf(lines, "%s: %s: %s\n",
				paint(bold, inert(f.At.String())), paint(severityStyles[f.Severity], string(f.Severity)), inert(sentence(verdict, f)))
		}
	}
	return lines.Flush()
}

// Warn writes a warning that is about no resource.
func Warn(out io.Writer, text string) {
	fmt.Fprintln(out, "upfront: warning:", finding.Printable(text))
}

// Problems writes what was not checked, the notes for a policy's author, and each input that could not be used.
func Problems(out io.Writer, result *offline.Result) error {
	lines := bufio.NewWriter(out)
	for _, what := range result.Unchecked {
		Warn(lines, "not checked: "+what)
	}
	for _, note := range result.Notes {
		fmt.Fprintln(lines, inert(note))
	}
	for _, problem := range result.Problems {
		fmt.Fprintln(lines, inert("upfront: "+problem.String()))
	}
	return lines.Flush()
}
