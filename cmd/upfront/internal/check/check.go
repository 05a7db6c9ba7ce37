// Package check has the commands that judge files: check and render.
package check

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/webhooks/offline"
)

// Command returns `upfront check`.
func Command() *cobra.Command {
	var inputs inputFlags
	var output cliflags.Output
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Give the cluster's verdict on files, with no cluster",
		Long: `Give the cluster's verdict on files, folders, or - for standard input.

Exits 0 if all is admitted, 1 if anything is refused, and 2 if the call or an input cannot be used.`,
		Example: `  upfront check --catalog deploy/
  helm template ./chart | upfront check --catalog --complete -n metrics -
  upfront check --old main/deploy -o github deploy/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return output.Print(cmd, func() (*offline.Result, error) { return inputs.judge(cmd, paths) })
		},
	}
	inputs.addTo(cmd)
	output.AddTo(cmd)
	return cmd
}

// RenderCommand returns `upfront render`.
func RenderCommand() *cobra.Command {
	var inputs inputFlags
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print the children that resources would get",
		Long: "Print as YAML the children that the admitted resources would get. " +
			`Secrets keep their keys and lose their values.

Findings go to standard error, and the exit codes are those of check.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := inputs.judge(cmd, paths)
			if err != nil {
				return err
			}
			report.Diagnostics(cmd.ErrOrStderr(), result)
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
