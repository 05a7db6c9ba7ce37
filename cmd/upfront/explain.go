package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/explain"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/webhooks/offline"
)

func explainCommand() *cobra.Command {
	var policies policyFlags
	var kubeconfig kubeconfigFlags
	var cluster bool
	cmd := &cobra.Command{
		Use:   "explain [RULE|KIND|POLICY/RULE]",
		Short: "Say what a rule checks, why, and how to fix it",
		Long: "Say what a rule, or each rule of a kind, checks, why, and how to fix it. With no argument, list all rules.\n\n" +
			"A Policy's rules come from --policy, and otherwise from the current cluster.",
		Example: "  upfront explain not-checked\n  upfront explain widgets/workers",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			rules, err := explain.Load()
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return rules.Topics(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			isUsers := len(args) > 0 && strings.Contains(args[0], "/") && !strings.HasPrefix(args[0], "catalog/")
			rules, err := explain.Load()
			if cluster = cluster || (isUsers && len(policies.folders) == 0); err == nil && (cluster || len(policies.folders) > 0) {
				var own explain.Catalog
				own, err = usersRules(cmd, policies, cluster, kubeconfig)
				rules = append(rules, own...)
			}
			switch {
			case err != nil:
				return err
			case len(args) == 0:
				return rules.List(cmd.OutOrStdout())
			}
			return rules.Explain(cmd.OutOrStdout(), args[0])
		},
	}
	cmd.Flags().StringArrayVar(&policies.folders, "policy", nil, "a policy folder whose rules to add; repeatable")
	cmd.Flags().BoolVar(&cluster, "cluster", false, "add the rules of the cluster's policies")
	kubeconfig.addTo(cmd, "")
	policies.addSettingsTo(cmd)
	return cmd
}

func usersRules(cmd *cobra.Command, flags policyFlags, fromCluster bool, kubeconfig kubeconfigFlags) (explain.Catalog, error) {
	policies, err := flags.read(cmd)
	if err != nil {
		return nil, err
	}
	var cluster *offline.Connection
	if fromCluster {
		if cluster, err = kubeconfig.connect(cmd); err != nil {
			return nil, fmt.Errorf("a Policy's rules come from the cluster or from --policy: %w", err)
		}
	}
	set, result := policies.InCluster(cmd.Context(), cluster)
	if err := errors.Join(tellProblems(cmd, result), report.Findings(cmd.ErrOrStderr(), result.Refused(), report.Options{})); err != nil {
		return nil, err
	}
	return explain.Of(set.Policies())
}
