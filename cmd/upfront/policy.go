package main

import (
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
	"upfront.dev/upfront/webhooks/offline"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Start and pack your own policies, import Gatekeeper's, and see those of the catalog",
	}
	cmd.AddCommand(initCommand(), packCommand(), listCommand(), showCommand(), importCommand(), verifyCommand())
	return cmd
}

func packCommand() *cobra.Command {
	var flags policyFlags
	var withRole bool
	var mode string
	cmd := &cobra.Command{
		Use:   "pack DIR",
		Short: "Print a policy folder as a Policy manifest",
		Long: `Print DIR/policy.yaml with the folder's Rego files, apart from DIR/lib, as its modules.

The Policy is judged as admission would, tests included. If it would be refused, nothing is printed and the exit code is 1.`,
		Example:           "  upfront policy pack --with-role widgets | kubectl apply -f -",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.folders = args
			policies, err := flags.read(cmd)
			if err != nil {
				return err
			}
			if err := setMode(policies.Folders[0].Policy, mode); err != nil {
				return err
			}
			result := policies.Run(cmd.Context(), manifest.Inputs{}, offline.Options{SkipForeign: true})
			if err := report.Problems(cmd.ErrOrStderr(), result); err != nil {
				return err
			}
			if err := report.Findings(cmd.ErrOrStderr(), result, report.Options{}); err != nil {
				return err
			}
			if err := outcome(result, false); err != nil {
				return err
			}
			if withRole {
				if err := policyfolder.PackRole(cmd.OutOrStdout(), policies.Settings, policies.Folders[0].Policy); err != nil {
					return err
				}
			}
			return policyfolder.Pack(cmd.OutOrStdout(), policies.Folders[0].Policy)
		},
	}
	cmd.Flags().StringVar(&mode, "mode", "", "enforce, warn or audit, in place of the manifest's mode")
	cmd.Flags().BoolVar(&withRole, "with-role", false, "also print the ClusterRole that lets upfront audit the Policy's kinds and read what it names")
	flags.addSettingsTo(cmd)
	return cmd
}

func setMode(policy *manifest.Object, mode string) error {
	if mode == "" {
		return nil
	}
	return unstructured.SetNestedField(policy.Object, mode, "spec", "mode")
}

var completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

// policyFlags name policy folders, and stand in for the admin's settings.
type policyFlags struct {
	folders  []string
	settings guards.Settings
}

func (f *policyFlags) addSettingsTo(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.settings.ClusterKinds, "policy-cluster-kind", nil,
		"a cluster-scoped kind of Kubernetes that policies may match, as in the chart's policies.clusterKinds; repeatable")
	cmd.Flags().StringVar(&f.settings.Namespace, "upfront-namespace", "upfront-system", "the namespace that upfront is installed in, which no policy matches")
	cmd.Flags().StringSliceVar(&f.settings.ExemptNamespaces, "exempt-namespace", nil,
		"a namespace that policies and the catalog leave alone, as in the chart's exemptNamespaces; repeatable")
}

// read reads the folders, and tells standard error of the files that it leaves out.
func (f *policyFlags) read(cmd *cobra.Command) (offline.Policies, error) {
	policies := offline.Policies{Settings: f.settings}
	policies.Settings.Kinds = builtin.Guards()
	if err := validNamespace("--upfront-namespace", f.settings.Namespace); err != nil {
		return policies, err
	}
	for _, namespace := range f.settings.ExemptNamespaces {
		if err := validNamespace("--exempt-namespace", namespace); err != nil {
			return policies, err
		}
	}
	for _, dir := range f.folders {
		folder, err := policyfolder.Read(dir)
		if err != nil {
			return policies, err
		}
		for _, note := range folder.Notes {
			warn(cmd, note)
		}
		policies.Folders = append(policies.Folders, folder)
	}
	return policies, nil
}

func warn(cmd *cobra.Command, text string) {
	cmd.PrintErrln("upfront: warning:", finding.Printable(text))
}
