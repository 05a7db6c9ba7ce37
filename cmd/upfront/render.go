package main

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/webhooks/offline"
)

func renderCommand() *cobra.Command {
	var inputs inputFlags
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print the children that resources would get",
		Long: `Print as YAML the children that the admitted resources would get. Secrets keep their keys and lose their values.

Findings go to standard error, and the exit codes are those of check.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := inputs.judge(cmd, paths)
			if err != nil {
				return err
			}
			if err := report.Problems(cmd.ErrOrStderr(), result); err != nil {
				return err
			}
			if err := report.Findings(cmd.ErrOrStderr(), result, report.Options{}); err != nil {
				return err
			}
			scheme, err := builtin.Scheme()
			if err != nil {
				return err
			}
			if err := offline.Render(cmd.OutOrStdout(), scheme, result); err != nil {
				return err
			}
			return report.Exit(result, false)
		},
	}
	inputs.addTo(cmd)
	return cmd
}
