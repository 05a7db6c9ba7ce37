package cliflags

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/webhooks/offline"
)

// Output chooses how a result is written.
type Output struct {
	strict        bool
	format, color string
}

var formats = slices.Sorted(maps.Keys(report.Formats))

// AddTo adds the flags.
func (f *Output) AddTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringVarP(&f.format, "output", "o", "text", strings.Join(formats, ", "))
	cmd.Flags().StringVar(&f.color, "color", "auto", "auto, always or never")
	for flag, values := range map[string][]string{"output": formats, "color": {"auto", "always", "never"}} {
		complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
	}
}

// Print writes what judge finds, and returns the exit code for it. A wrong flag is told before anything is judged.
func (f *Output) Print(cmd *cobra.Command, judge func() (*offline.Result, error)) error {
	write, known := report.Formats[f.format]
	if !known {
		return fmt.Errorf("--output: %q is not one of %s", f.format, strings.Join(formats, ", "))
	}
	color, err := useColor(f.color, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	result, err := judge()
	if err != nil {
		return err
	}
	report.Problems(cmd.ErrOrStderr(), result)
	out := bufio.NewWriter(cmd.OutOrStdout())
	err = write(out, result, report.Options{Strict: f.strict, Color: color})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	return report.Exit(result, f.strict)
}

func useColor(when string, out io.Writer) (bool, error) {
	switch when {
	case "always", "never":
		return when == "always", nil
	case "auto":
		file, isFile := out.(*os.File)
		isTerminal := isFile && term.IsTerminal(int(file.Fd()))
		return isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", nil
	}
	return false, fmt.Errorf("--color: %q is not auto, always or never", when)
}
