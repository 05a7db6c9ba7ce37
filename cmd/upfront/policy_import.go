package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/cmd/upfront/internal/policy/gatekeeper"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
	"upfront.dev/upfront/webhooks/offline"
)

func importCommand() *cobra.Command {
	var flags cliflags.Policies
	var kubeconfig cliflags.Kubeconfig
	var cluster bool
	var mode string
	cmd := &cobra.Command{
		Use:   "import PATH...|--cluster",
		Short: "Print a Policy and its role for each of Gatekeeper's Constraints",
		Long: `Print a Policy, and the ClusterRole that it needs, for each of Gatekeeper's Constraints. The templates' Rego stays as it is.

Give it Gatekeeper's Config, its ValidatingWebhookConfiguration and the exempt Namespaces too, or pass --cluster.
They say which requests Gatekeeper judged, and whether it failed open. Whatever a Policy does otherwise draws a warning.

What cannot be imported is named on standard error. The rest is still printed, and the exit code is 1.`,
		Example: "  upfront policy import templates/ constraints/ | kubectl apply -f -\n  upfront policy import --cluster --mode warn",
		RunE: func(cmd *cobra.Command, paths []string) error {
			policies, err := flags.Read(cmd)
			if err != nil {
				return err
			}
			objects, err := readGatekeeper(cmd, paths, cluster, kubeconfig)
			if err != nil {
				return err
			}
			converted := gatekeeper.Convert(objects, gatekeeper.Options{FromCluster: cluster, Exempt: policies.Settings.Exempt()})
			if len(converted.Policies)+len(converted.Refused) == 0 {
				return errors.New("found no Constraint; a ConstraintTemplate alone makes no Policy")
			}
			for _, policy := range converted.Policies {
				if err := setMode(policy, mode); err != nil {
					return err
				}
			}
			return printImported(cmd, policies, converted)
		},
	}
	cmd.Flags().BoolVar(&cluster, "cluster", false, "read the templates, Constraints and their settings from the cluster; nothing is written")
	cmd.Flags().StringVar(&mode, "mode", "", "enforce, warn or audit, in place of each Constraint's enforcementAction")
	kubeconfig.AddTo(cmd, "with --cluster, ")
	flags.AddSettingsTo(cmd)
	return cmd
}

func readGatekeeper(cmd *cobra.Command, paths []string, fromCluster bool, kubeconfig cliflags.Kubeconfig) ([]*manifest.Object, error) {
	if fromCluster == (len(paths) > 0) {
		return nil, errors.New("name files or folders, or else pass --cluster")
	}
	if fromCluster {
		cluster, err := kubeconfig.Connect(cmd)
		if err != nil {
			return nil, fmt.Errorf("--cluster: %w", err)
		}
		return gatekeeper.Stored(cmd.Context(), cluster.Kinds, cluster)
	}
	inputs := manifest.Read(paths, cmd.InOrStdin())
	if problems := slices.DeleteFunc(inputs.Problems, func(p manifest.Problem) bool { return p.Foreign }); len(problems) > 0 {
		return nil, cmp.Or[error](report.Problems(cmd.ErrOrStderr(), &offline.Result{Problems: problems}), report.ErrUnusable)
	}
	return inputs.Objects, nil
}

// printImported prints the Policies that admission would take, or would once the admin has opted in.
func printImported(cmd *cobra.Command, policies offline.Policies, converted gatekeeper.Conversion) error {
	result := policies.Run(cmd.Context(), manifest.Inputs{Objects: converted.Policies}, offline.Options{SkipForeign: true})
	admitted := map[string]bool{}
	for _, verdict := range result.Verdicts {
		for i, f := range verdict.Findings {
			if f.Rule == offline.RuleClusterScoped {
				verdict.Findings[i].Severity = finding.Warning
			}
		}
		admitted[verdict.Name] = !verdict.Fails(false)
	}
	result.Problems = append(converted.Refused, result.Problems...)
	for _, warning := range slices.Concat(converted.Warnings, converted.Differences) {
		report.Warn(cmd.ErrOrStderr(), warning.String())
	}
	errs := []error{report.Problems(cmd.ErrOrStderr(), result), report.Findings(cmd.ErrOrStderr(), result, report.Options{})}
	for _, policy := range converted.Policies {
		if out := cmd.OutOrStdout(); admitted[policy.GetName()] {
			_, err := io.WriteString(out, "---\n")
			errs = append(errs, err, policyfolder.PackRole(out, guards.Settings{Kinds: builtin.Guards()}, policy), policyfolder.Pack(out, policy))
		}
	}
	if err := errors.Join(errs...); err != nil || report.Exit(result, false) == nil {
		return err
	}
	return report.ErrRefused
}
