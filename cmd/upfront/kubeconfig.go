package main

import (
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"upfront.dev/upfront/webhooks/offline"
)

// kubeconfigFlags choose a cluster as kubectl's do.
type kubeconfigFlags struct{ path, context string }

func (f *kubeconfigFlags) addTo(cmd *cobra.Command, when string) {
	cmd.Flags().StringVar(&f.path, "kubeconfig", "", when+"the kubeconfig to use")
	cmd.Flags().StringVar(&f.context, "context", "", when+"the kubeconfig's context to use")
}

func (f *kubeconfigFlags) connect(cmd *cobra.Command) (*offline.Connection, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = f.path, nil
	return offline.Connect(cmd.Context(), clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: f.context}))
}
