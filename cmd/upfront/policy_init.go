package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/cmd/upfront/internal/policy/propose"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
)

func initCommand() *cobra.Command {
	var crd string
	var kubeconfig cliflags.Kubeconfig
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a working policy, or propose one for a CRD",
		Long: "Write a working policy, its test, and the copy of the library that `opa test DIR` needs. No file is ever overwritten.\n\n" +
			"With --from-crd, write instead the declarations that the CRD's schema suggests, in warn mode.",
		Example:           "  upfront policy init widgets --from-crd widgets.example.com",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, next := args[0], "Name your kind in policy.yaml, and write its rules in policy.rego."
			var err error
			if crd == "" {
				err = policyfolder.Init(dir)
			} else {
				next, err = initFromCRD(cmd, dir, crd, kubeconfig)
			}
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. %s\n", finding.Printable(dir), next)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&crd, "from-crd", "", "a file with CRDs, - for standard input, or a kind of the current cluster")
	kubeconfig.AddTo(cmd, "with --from-crd KIND, ")
	return cmd
}

func initFromCRD(cmd *cobra.Command, dir, source string, kubeconfig cliflags.Kubeconfig) (next string, err error) {
	crds, err := readCRDs(cmd, source, kubeconfig)
	if err != nil {
		return "", fmt.Errorf("--from-crd: %w", err)
	}
	proposal, err := propose.For(crds)
	if err != nil {
		return "", fmt.Errorf("--from-crd: %w", err)
	}
	return proposal.Summary(), policyfolder.InitWith(dir, proposal.Manifest)
}

func readCRDs(cmd *cobra.Command, source string, kubeconfig cliflags.Kubeconfig) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	if _, err := os.Stat(source); source == manifest.Stdin || !errors.Is(err, fs.ErrNotExist) {
		return propose.FromFiles(manifest.Read([]string{source}, cmd.InOrStdin()))
	}
	cluster, err := kubeconfig.Connect(cmd)
	if err != nil {
		return nil, fmt.Errorf("there is no file %q, and no cluster to look for such a kind in: %w", source, err)
	}
	return propose.FromCluster(cmd.Context(), cluster.Client, source)
}
