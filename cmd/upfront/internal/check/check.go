// Package check has the commands that judge files: check and render.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/cmd/upfront/internal/gctuner"
	"upfront.dev/upfront/cmd/upfront/internal/policy/gatekeeper"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/offline"
)

// Command returns `upfront check`.
func Command() *cobra.Command {
	var inputs inputFlags
	var output cliflags.Output
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Give the cluster's verdict on files, with no cluster",
		Long: `Give the cluster's verdict on files, folders, or - for standard input.
It runs Kubernetes' own validation, the CRDs' schemas and rules, the catalog and your policies.

Exits 0 if nothing is refused, 1 if anything is, and 2 if the call or an input cannot be used.`,
		Example: `  upfront check deploy/
  helm template ./chart | upfront check --complete -n metrics -
  upfront check --old main/deploy -o github deploy/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return output.Print(cmd, func() (*offline.Result, error) { return inputs.judge(cmd, paths) })
		},
	}
	inputs.addTo(cmd)
	output.AddTo(cmd)
	return cmd
}

// RenderCommand returns `upfront render`.
func RenderCommand() *cobra.Command {
	var inputs inputFlags
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print the children that resources would get",
		Long: "Print as YAML the children that the admitted resources would get. " +
			`Secrets keep their keys and lose their values.

Findings go to standard error, and the exit codes are those of check.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := inputs.judge(cmd, paths)
			if err != nil {
				return err
			}
			report.Diagnostics(cmd.ErrOrStderr(), result)
			scheme, err := builtin.Scheme()
			if err != nil {
				return err
			}
			if err := offline.Render(cmd.OutOrStdout(), scheme, result); err != nil {
				return err
			}
			return report.Exit(result, false)
		},
	}
	inputs.addTo(cmd)
	return cmd
}

// inputFlags are what check and render share.
type inputFlags struct {
	old, crds                    []string
	kubeVersion                  string
	cluster, catalog, gatekeeper bool
	options                      offline.Options
	kubeconfig                   cliflags.Kubeconfig
	policies                     cliflags.Policies
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.old, "old", nil,
		"a file or folder of stored objects, or the earlier version of an input, to judge the change; repeatable")
	flags.StringArrayVar(&f.crds, "crds", nil, "a file or folder of CRDs that are installed already; repeatable")
	flags.StringVar(&f.kubeVersion, "kube-version", "",
		"the cluster's version, such as 1.34 (default any recent one, or with --cluster its own)")
	flags.StringVarP(&f.options.Namespace, "namespace", "n", "",
		`the namespace of objects that name none (default "default", or with --cluster the context's)`)
	flags.BoolVar(&f.cluster, "cluster", false,
		"read missing facts and stored objects from the cluster; nothing is written")
	flags.BoolVar(&f.catalog, "catalog", true,
		"judge workloads and other operators' kinds as the catalog does where it enforces")
	flags.BoolVar(&f.gatekeeper, "gatekeeper", false,
		"judge by Gatekeeper's ConstraintTemplates and Constraints among the inputs")
	flags.BoolVar(&f.options.Complete, "complete", false,
		"take the inputs for all there is, so that an object which they lack is missing")
	flags.BoolVarP(&f.options.Verbose, "verbose", "v", false,
		"tell standard error which policies matched each resource, with their facts, defaults, waivers and time")
	flags.BoolVar(&f.options.SkipNonKubernetes, "skip-non-kubernetes", false,
		"pass over documents with neither apiVersion nor kind, such as Helm values")
	f.kubeconfig.AddTo(cmd, "with --cluster, ")
	f.policies.AddTo(cmd, "a policy folder to judge by, besides the policies among the inputs")
	extensions := []string{"yaml", "yml", "json"}
	cmd.ValidArgsFunction = cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func (f *inputFlags) validate(paths []string) error {
	switch {
	case len(paths) == 0:
		return errors.New("name a file, a folder, or - for standard input")
	case slices.Contains(paths, manifest.Stdin) && slices.Contains(f.old, manifest.Stdin):
		return errors.New("standard input cannot be both an input and --old")
	case slices.Contains(f.crds, manifest.Stdin):
		return errors.New("--crds cannot be standard input; pipe them in with the inputs")
	case !f.cluster && f.kubeconfig != cliflags.Kubeconfig{}:
		return errors.New("--kubeconfig and --context need --cluster")
	case f.cluster && f.options.Complete:
		return errors.New("--complete and --cluster both say where missing objects are; pass one")
	case f.options.Namespace != "":
		return cliflags.ValidateNamespaces("--namespace", f.options.Namespace)
	}
	return nil
}

func (f *inputFlags) judge(cmd *cobra.Command, paths []string) (*offline.Result, error) {
	if err := f.validate(paths); err != nil {
		return nil, err
	}
	policies, err := f.policies.Read(cmd)
	if err != nil {
		return nil, err
	}
	if f.catalog {
		policies.Settings.Catalog = offline.Enforced
	}
	options, err := f.target(cmd)
	if err != nil {
		return nil, err
	}
	var collector gctuner.Tuner
	options.Old = collector.ReadManifests(f.old, cmd.InOrStdin())
	inputs := collector.ReadManifests(paths, cmd.InOrStdin())
	compare(cmd, &options, manifest.Side{Paths: f.old, Inputs: options.Old}, manifest.Side{Paths: paths, Inputs: inputs})
	options.CRDs, err = f.readCRDs(&collector, &inputs)
	if err != nil {
		return nil, err
	}
	if f.gatekeeper {
		convertConstraints(cmd, &inputs)
		// A Constraint needs no opt-in for its kinds.
		policies.Settings.ConstraintsMatchAll = true
	} else if i := slices.IndexFunc(inputs.Objects, gatekeeper.IsTemplateOrConstraint); i >= 0 {
		file := inputs.Objects[i].File()
		report.Warn(cmd.ErrOrStderr(), file+" has Gatekeeper's rules; pass --gatekeeper to judge by them")
	}
	result := policies.Run(cmd.Context(), inputs, options)
	for _, file := range inputs.Overlays {
		dir := shellQuote(filepath.ToSlash(filepath.Dir(file)))
		hint := fmt.Sprintf("what %s changes; run `kubectl kustomize %s | %s -`", file, dir, commandLine(cmd))
		result.Unchecked = append(result.Unchecked, hint)
	}
	return result, nil
}

// compare tells options which old files the inputs replace.
func compare(cmd *cobra.Command, options *offline.Options, old, inputs manifest.Side) {
	earlier := manifest.EarlierOf(old, inputs, options.Complete)
	if file := earlier.Ambiguous(old, inputs); file != "" {
		report.Warn(cmd.ErrOrStderr(), "what only "+file+" has counts as stored; pass --complete if the change deletes it")
	}
	// A broken file was never applied, and must not hold up the commit that mends it.
	options.Old.Problems = slices.DeleteFunc(old.Problems, func(p manifest.Problem) bool {
		return earlier.Files.Has(p.File)
	})
	options.Earlier = earlier
	if len(inputs.KubernetesProblems()) > 0 {
		// What seems deleted may lie in a file that cannot be read.
		options.Earlier.Files = nil
	}
}

// readCRDs adds to the problems of inputs those of --crds.
func (f *inputFlags) readCRDs(collector *gctuner.Tuner, inputs *manifest.Inputs) ([]*manifest.Object, error) {
	read := collector.ReadManifests(f.crds, nil)
	inputs.Problems = append(read.KubernetesProblems(), inputs.Problems...)
	crds := slices.DeleteFunc(read.Objects, func(o *manifest.Object) bool {
		return o.GroupVersionKind() != discovery.CRDKind
	})
	if len(f.crds) > 0 && len(crds)+len(read.KubernetesProblems()) == 0 {
		return nil, errors.New("--crds: the files hold no CustomResourceDefinition")
	}
	return crds, nil
}

// target returns the options that describe the cluster.
func (f *inputFlags) target(cmd *cobra.Command) (options offline.Options, err error) {
	options = f.options
	options.Scheme = sync.OnceValue(func() *runtime.Scheme {
		scheme, err := builtin.Scheme()
		utilruntime.Must(err) // Its types are fixed.
		return scheme
	})
	if f.kubeVersion != "" {
		options.Release, err = apiserver.ParseRelease(f.kubeVersion)
		if err != nil {
			return options, fmt.Errorf("--kube-version: %w", err)
		}
	}
	if !f.cluster {
		return options, nil
	}
	options.Cluster, err = f.kubeconfig.Connect(cmd)
	if err == nil && f.kubeVersion == "" {
		options.Release, err = options.Cluster.Release()
	}
	if err != nil {
		return options, fmt.Errorf("--cluster: %w", err)
	}
	options.Namespace = cmp.Or(options.Namespace, options.Cluster.Namespace)
	return options, nil
}

// commandLine returns the command with the flags that it was given, for inputs that come from standard input.
func commandLine(cmd *cobra.Command) string {
	line := cmd.CommandPath()
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if repeated, ok := flag.Value.(pflag.SliceValue); ok {
			values = repeated.GetSlice()
		}
		for _, value := range values {
			line += " --" + flag.Name
			if flag.Name == "old" && value == manifest.Stdin {
				line += "=FILE"
			} else if flag.Value.Type() != "bool" || value != "true" {
				line += "=" + shellQuote(value)
			}
		}
	})
	return line
}

var plainWord = regexp.MustCompile(`^[\w./:@+-]+$`)

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// convertConstraints replaces Gatekeeper's objects among the inputs by their Policies.
func convertConstraints(cmd *cobra.Command, inputs *manifest.Inputs) {
	converted := gatekeeper.Convert(inputs.Objects, gatekeeper.Options{})
	for _, warning := range converted.Warnings {
		report.Warn(cmd.ErrOrStderr(), warning.String())
	}
	inputs.Objects = append(slices.DeleteFunc(inputs.Objects, gatekeeper.IsOwnKind), converted.Policies...)
	inputs.Problems = append(inputs.Problems, converted.Refused...)
}
