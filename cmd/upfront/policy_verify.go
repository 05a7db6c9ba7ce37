package main

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/policy/gatekeeper"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/offline"
)

func verifyCommand() *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Run gator's test suites against imported templates",
		Long: `Run the suites that Gatekeeper's gator runs, in the files and folders given.

Exits 0 if all cases pass, 1 if one fails, and 2 if the call or an input cannot be used.`,
		Example: "  upfront policy verify library/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := engine.WithPrinter(cmd.Context(), func(place, text string) { cmd.PrintErrln(finding.Printable(place + ": " + text)) })
			outcomes, problems := gatekeeper.Verify(ctx, paths)
			out, counts := bufio.NewWriter(cmd.OutOrStdout()), map[string]int{}
			for _, o := range outcomes {
				word, line := "ok", o.File+": "+o.Name
				if o.Warning != "" {
					report.Warn(cmd.ErrOrStderr(), line+": "+o.Warning)
				}
				if o.Err != nil {
					word, line = "FAIL", line+": "+o.Err.Error()
				} else if o.Skipped {
					word = "skip"
				}
				if counts[word]++; verbose || word != "ok" {
					fmt.Fprintln(out, word, finding.Printable(line))
				}
			}
			fmt.Fprintf(out, "%d passed, %d failed, %d skipped.\n", counts["ok"], counts["FAIL"], counts["skip"])
			err := errors.Join(out.Flush(), report.Problems(cmd.ErrOrStderr(), &offline.Result{Problems: problems}))
			switch {
			case err != nil:
				return err
			case len(problems) > 0:
				return report.ErrUnusable
			case counts["FAIL"] > 0:
				return report.ErrRefused
			}
			return nil
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also list the cases that pass")
	return cmd
}
