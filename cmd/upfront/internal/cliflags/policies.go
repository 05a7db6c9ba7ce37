package cliflags

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
	"upfront.dev/upfront/webhooks/offline"
)

// Policies name policy folders, and stand in for the admin's settings.
type Policies struct {
	Folders  []string
	settings guards.Settings
}

// AddTo adds --policy, with the given help, and the settings.
func (f *Policies) AddTo(cmd *cobra.Command, help string) {
	cmd.Flags().StringArrayVar(&f.Folders, "policy", nil, help+"; repeatable")
	cobra.CheckErr(cmd.MarkFlagDirname("policy"))
	f.AddSettingsTo(cmd)
}

// AddSettingsTo adds only the settings.
func (f *Policies) AddSettingsTo(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.settings.ClusterKinds, "policy-cluster-kind", nil, "a cluster-scoped kind of "+
		"Kubernetes that policies may match, as in the chart's policies.clusterKinds; repeatable")
	cmd.Flags().StringVar(&f.settings.Namespace, "upfront-namespace", "upfront-system",
		"the namespace that upfront is installed in, which no policy matches")
	cmd.Flags().StringSliceVar(&f.settings.ExemptNamespaces, "exempt-namespace", nil,
		"a namespace that policies and the catalog leave alone, as in the chart's exemptNamespaces; repeatable")
}

// Read reads the folders, and tells standard error of the files that it leaves out.
func (f *Policies) Read(cmd *cobra.Command) (offline.Policies, error) {
	policies := offline.Policies{Settings: f.settings}
	policies.Settings.Kinds = builtin.Guards()
	if err := ValidateNamespaces("--upfront-namespace", f.settings.Namespace); err != nil {
		return policies, err
	}
	if err := ValidateNamespaces("--exempt-namespace", f.settings.ExemptNamespaces...); err != nil {
		return policies, err
	}
	for _, dir := range f.Folders {
		folder, err := policyfolder.Read(dir)
		if err != nil {
			return policies, err
		}
		for _, note := range folder.Notes {
			report.Warn(cmd.ErrOrStderr(), note)
		}
		policies.Folders = append(policies.Folders, folder)
	}
	return policies, nil
}

// ValidateNamespaces returns an error for each of a flag's values that is not the name of a namespace.
func ValidateNamespaces(flag string, names ...string) error {
	var errs []error
	for _, name := range names {
		if len(validation.IsDNS1123Label(name)) > 0 {
			errs = append(errs, fmt.Errorf("%s: no namespace can be named %q", flag, name))
		}
	}
	return errors.Join(errs...)
}
