package main

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/webhooks/offline"
)

func checkCommand() *cobra.Command {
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
