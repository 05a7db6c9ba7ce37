package audit

import (
	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/webhooks/offline"
)

type commandFlags struct {
	namespace     string
	allNamespaces bool
	kubeconfig    cliflags.Kubeconfig
	policies      cliflags.Policies
	output        cliflags.Output
}

// Command returns `upfront audit`.
func Command() *cobra.Command {
	var f commandFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Say which stored objects would be refused today",
		Long: "Judge the objects of the current cluster by the catalog, " +
			`the built-in kinds' rules and the cluster's policies.
It shows which workloads would not survive their next restart. upfront need not be installed, and nothing is written.

With --policy, only those folders judge, which shows what they would refuse before they are applied.

What no policy judged is counted as passed over, with the reason.

Exits 0 if nothing would be refused, 1 if anything would be, and 2 if the call or a kind cannot be used.`,
		Example: `  upfront audit
  upfront audit -n shop -o json
  upfront audit --policy widgets`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.output.Print(cmd, func() (*offline.Result, error) { return f.audit(cmd) })
		},
	}
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "the one namespace to audit (default all)")
	cmd.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "audit all namespaces, even if -n names one")
	f.kubeconfig.AddTo(cmd, "")
	f.policies.AddTo(cmd, "a policy folder to judge by, in place of all else")
	f.output.AddTo(cmd)
	return cmd
}

func (f *commandFlags) audit(cmd *cobra.Command) (*offline.Result, error) {
	options := Options{Progress: cmd.ErrOrStderr()}
	if f.namespace != "" && !f.allNamespaces {
		if err := cliflags.ValidateNamespaces("--namespace", f.namespace); err != nil {
			return nil, err
		}
		options.Namespace = f.namespace
	}
	var err error
	options.Policies, err = f.policies.Read(cmd)
	if err != nil {
		return nil, err
	}
	cluster, err := f.kubeconfig.Connect(cmd)
	if err != nil {
		return nil, err
	}
	return Run(cmd.Context(), cluster, options), nil
}
