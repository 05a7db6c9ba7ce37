package main

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/audit"
	"upfront.dev/upfront/webhooks/offline"
)

func auditCommand() *cobra.Command {
	var namespace string
	var kubeconfig kubeconfigFlags
	var policies policyFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Say which stored objects would be refused today",
		Long: `Judge the objects of the current cluster by the catalog, the built-in kinds' rules and the cluster's policies.
It shows which workloads would not survive their next restart. upfront need not be installed, and nothing is written.

With --policy, only those folders judge, which shows what they would refuse before they are applied.

What no policy judged is counted as passed over, with the reason.

Exits 0 if nothing would be refused, 1 if anything would be, and 2 if the call or a kind cannot be used.`,
		Example: `  upfront audit
  upfront audit -n shop -o json
  upfront audit --policy widgets`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return output.print(cmd, func() (*offline.Result, error) {
				if namespace != "" {
					if err := validNamespace("--namespace", namespace); err != nil {
						return nil, err
					}
				}
				own, err := policies.read(cmd)
				if err != nil {
					return nil, err
				}
				cluster, err := kubeconfig.connect(cmd)
				if err != nil {
					return nil, err
				}
				result := audit.Run(cmd.Context(), cluster, audit.Options{Namespace: namespace, Policies: own, Progress: cmd.ErrOrStderr()})
				return result, tellProblems(cmd, result)
			})
		},
	}
	cmd.Flags().StringVarP(&namespace, "namespace", "n", "", "the one namespace to audit (default all)")
	cmd.Flags().StringArrayVar(&policies.folders, "policy", nil, "a policy folder to judge by, in place of all else; repeatable")
	cobra.CheckErr(cmd.MarkFlagDirname("policy"))
	kubeconfig.addTo(cmd, "")
	policies.addSettingsTo(cmd)
	output.addTo(cmd)
	return cmd
}
