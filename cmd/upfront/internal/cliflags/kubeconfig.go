// Package cliflags has the groups of flags that several commands share.
package cliflags

import (
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"upfront.dev/upfront/webhooks/offline"
)

// Kubeconfig chooses a cluster as kubectl does.
type Kubeconfig struct{ path, context string }

// AddTo adds the flags, whose help begins with the condition under which they count.
func (f *Kubeconfig) AddTo(cmd *cobra.Command, condition string) {
	cmd.Flags().StringVar(&f.path, "kubeconfig", "", condition+"the kubeconfig to use")
	cmd.Flags().StringVar(&f.context, "context", "", condition+"the kubeconfig's context to use")
}

// Connect connects to the cluster.
func (f *Kubeconfig) Connect(cmd *cobra.Command) (*offline.Connection, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.path
	rules.MigrationRules = nil
	overrides := &clientcmd.ConfigOverrides{CurrentContext: f.context}
	return offline.Connect(cmd.Context(), clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides))
}
