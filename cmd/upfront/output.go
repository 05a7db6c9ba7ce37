package main

import (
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

// outputFlags are what check and audit share.
type outputFlags struct {
	options       report.Options
	format, color string
}

var formats = slices.Sorted(maps.Keys(report.Formats))

func (f *outputFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.options.Strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringVarP(&f.format, "output", "o", "text", strings.Join(formats, ", "))
	cmd.Flags().StringVar(&f.color, "color", "auto", "auto, always or never")
	for flag, values := range map[string][]string{"output": formats, "color": {"auto", "always", "never"}} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
}

// print writes what judge finds, and returns the exit code for it.
func (f *outputFlags) print(cmd *cobra.Command, judge func() (*offline.Result, error)) (err error) {
	write, known := report.Formats[f.format]
	if !known {
		return fmt.Errorf("--output: %q is not one of %s", f.format, strings.Join(formats, ", "))
	}
	if f.options.Color, err = useColor(f.color, cmd.OutOrStdout()); err != nil {
		return err
	}
	result, err := judge()
	if err != nil {
		return err
	}
	if err := write(cmd.OutOrStdout(), result, f.options); err != nil {
		return err
	}
	return outcome(result, f.options.Strict)
}

func useColor(when string, out io.Writer) (bool, error) {
	switch when {
	case "always", "never":
		return when == "always", nil
	case "auto":
		file, isFile := out.(*os.File)
		return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", nil
	}
	return false, fmt.Errorf("--color: %q is not auto, always or never", when)
}
