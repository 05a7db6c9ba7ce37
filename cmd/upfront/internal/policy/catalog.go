package policy

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/explain"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the entries of the catalog",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return explain.ListEntries(cmd.OutOrStdout()) },
	}
}

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Print an entry of the catalog as a Policy to adapt",
		Example: "  upfront policy show flux >my-flux.yaml",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			all, err := catalog.Load()
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return all.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := catalog.Load()
			if err != nil {
				return err
			}
			entry, err := all.Entry(args[0])
			if err != nil {
				return err
			}
			return policyfolder.Show(cmd.OutOrStdout(), entry)
		},
	}
}
