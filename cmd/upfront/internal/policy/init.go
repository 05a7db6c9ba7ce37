package policy

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/cmd/upfront/internal/policy/propose"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
)

//go:embed widget
var starter embed.FS

const starterName = "widget"

type initFlags struct {
	crd        string
	kubeconfig cliflags.Kubeconfig
}

func initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a working policy, or propose one for a CRD",
		Long: "Write a working policy, its test, and the copy of the library that `opa test DIR` needs. " +
			`No file is ever overwritten.

With --from-crd, write instead the declarations that the CRD's schema suggests, in warn mode.`,
		Example:           "  upfront policy init widgets --from-crd widgets.example.com",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE:              f.run,
	}
	cmd.Flags().StringVar(&f.crd, "from-crd", "",
		"a file with CRDs, - for standard input, or a kind of the current cluster")
	f.kubeconfig.AddTo(cmd, "with --from-crd KIND, ")
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, args []string) error {
	dir := args[0]
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if f.crd == "" {
		files, err := starterFiles(policyName(absolute))
		if err != nil {
			return err
		}
		return writeFolder(cmd, dir, files, "Name your kind in policy.yaml, and write its rules in policy.rego.")
	}
	crds, err := f.readCRDs(cmd)
	if err != nil {
		return fmt.Errorf("--from-crd: %w", err)
	}
	proposal, err := propose.For(crds)
	if err != nil {
		return fmt.Errorf("--from-crd: %w", err)
	}
	files := fstest.MapFS{policyfolder.ManifestFile: {Data: proposal.Manifest(policyName(absolute))}}
	return writeFolder(cmd, dir, files, proposal.Summary())
}

func (f *initFlags) readCRDs(cmd *cobra.Command) (propose.CRDs, error) {
	if _, err := os.Stat(f.crd); f.crd == manifest.Stdin || !errors.Is(err, fs.ErrNotExist) {
		return propose.FromFiles(manifest.Read([]string{f.crd}, cmd.InOrStdin()))
	}
	cluster, err := f.kubeconfig.Connect(cmd)
	if err != nil {
		return nil, fmt.Errorf("there is no file %q, and no cluster to look for such a kind in: %w", f.crd, err)
	}
	return propose.FromCluster(cmd.Context(), cluster.Client, f.crd)
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

func policyName(dir string) string {
	name := notInNames.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), validation.DNS1123LabelMaxLength)], "-"), starterName)
}

// starterFiles returns the starter under another name, and the library without its tests.
func starterFiles(name string) (fstest.MapFS, error) {
	files := fstest.MapFS{}
	for from, root := range map[fs.FS]string{starter: starterName, policies.Files: policyfolder.LibraryDir} {
		err := fs.WalkDir(from, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || (root != starterName && strings.HasSuffix(path, "_test.rego")) {
				return err
			}
			data, err := fs.ReadFile(from, path)
			files[strings.TrimPrefix(path, starterName+"/")] = &fstest.MapFile{Data: data}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	policy := files[policyfolder.ManifestFile]
	policy.Data = bytes.Replace(policy.Data, []byte("name: "+starterName), fmt.Appendf(nil, "name: %q", name), 1)
	return files, nil
}

// writeFolder writes nothing if any of the files exists.
func writeFolder(cmd *cobra.Command, dir string, files fstest.MapFS, nextStep string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, err := os.Lstat(filepath.Join(dir, name))
		if err == nil {
			return fmt.Errorf("%s exists already, so nothing was written", filepath.Join(dir, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. %s\n", finding.Printable(dir), nextStep)
	return err
}
