package policy

import (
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
		RunE:    func(cmd *cobra.Command, paths []string) error { return verify(cmd, paths, verbose) },
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also list the cases that pass")
	return cmd
}

func verify(cmd *cobra.Command, paths []string, verbose bool) error {
	printer := func(place, text string) { cmd.PrintErrln(finding.Printable(place + ": " + text)) }
	outcomes, problems := gatekeeper.Verify(engine.WithPrinter(cmd.Context(), printer), paths)
	out, counts := cmd.OutOrStdout(), map[string]int{}
	for _, o := range outcomes {
		status, line := "ok", o.File+": "+o.Name
		if o.Warning != "" {
			report.Warn(cmd.ErrOrStderr(), line+": "+o.Warning)
		}
		if o.Err != nil {
			status, line = "FAIL", line+": "+o.Err.Error()
		} else if o.Skipped {
			status = "skip"
		}
		counts[status]++
		if verbose || status != "ok" {
			fmt.Fprintln(out, status, finding.Printable(line))
		}
	}
	_, err := fmt.Fprintf(out, "%d passed, %d failed, %d skipped.\n", counts["ok"], counts["FAIL"], counts["skip"])
	report.Problems(cmd.ErrOrStderr(), &offline.Result{Problems: problems})
	switch {
	case len(problems) > 0:
		return report.ErrUnusable
	case counts["FAIL"] > 0:
		return report.ErrRefused
	}
	return err
}
