package check

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/check/config"
	"upfront.dev/upfront/cmd/upfront/internal/gctuner"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/builds"
	"upfront.dev/upfront/internal/builds/builder"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/repository"
	"upfront.dev/upfront/webhooks/offline"
)

// run is one call of check or render.
type run struct {
	*inputFlags

	cmd      *cobra.Command
	paths    []string
	settings *config.Config
	// configFile is the real path of those, or "".
	configFile string
	// judges and target are set by prepare.
	judges offline.Policies
	target offline.Options

	collector gctuner.Command
	pool      builder.Pool
	progress  *progress
}

// start reads the config file, which may set any flag that the command line has not.
func (f *inputFlags) start(cmd *cobra.Command, paths []string) (_ *run, err error) {
	r := &run{inputFlags: f, cmd: cmd, paths: paths, settings: &config.Config{}}
	file := f.config
	if file == "" {
		dirs := slices.Clone(paths)
		if i := slices.Index(dirs, manifest.Stdin); i >= 0 {
			dirs[i] = "."
		}
		file, err = config.Find(dirs)
	}
	if err == nil && file != "" && file != noConfig {
		err = r.readConfig(file)
	}
	if f.cluster && !cmd.Flags().Changed("complete") {
		f.options.Complete = false
	}
	r.pool.Timeout = f.buildTimeout
	return r, cmp.Or(err, f.validate(paths))
}

func (r *run) readConfig(file string) error {
	dir, err := repository.Real(filepath.Dir(file))
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	r.settings.Dir = dir
	repo, _, err := r.open(dir)
	if err != nil {
		return err
	}
	here, _ := repository.Real(".")
	r.configFile = filepath.Join(dir, filepath.Base(file))
	r.settings, err = Vocabulary().Read(repository.Open(repo.Root, here), r.configFile, r.cmd.Flags())
	return err
}

// open returns the repository of a path. Without git that is the working folder, or the config's, if it holds the path.
func (r *run) open(path string) (*repository.Repository, string, error) {
	here, _ := repository.Real(".")
	home, _ := os.UserHomeDir()
	tops := slices.DeleteFunc([]string{here, r.settings.Dir}, func(top string) bool {
		// These hold everything, and are nobody's repository.
		return top == "" || (top == here && (top == home || filepath.Dir(top) == top))
	})
	slices.SortFunc(tops, func(a, b string) int { return len(a) - len(b) })
	return repository.Around(path, tops...)
}

// prepare works out what the inputs are judged by. The caller must call finish.
func (r *run) prepare() (err error) {
	r.progress = startProgress(r.cmd.ErrOrStderr())
	r.judges, err = r.policies.Read(r.cmd)
	if err != nil {
		return err
	}
	if r.catalog {
		r.judges.Settings.Catalog = offline.Enforced
	}
	// A Constraint needs no opt-in for its kinds.
	r.judges.Settings.ConstraintsMatchAll = r.gatekeeper
	r.target, err = r.describeCluster(r.cmd)
	r.target.Provided = r.settings.Provided
	return err
}

func (r *run) finish() {
	r.pool.Close()
	r.progress.stop()
}

// check builds and judges the inputs.
func (r *run) check() (*builds.Found, *offline.Result, error) {
	defer r.finish()
	found, err := r.load()
	if err != nil {
		return nil, nil, err
	}
	var results []*offline.Result
	if r.since != "" {
		results, err = r.judgeSince(found)
	} else {
		results, err = r.judgeOverOld(found)
	}
	if err != nil {
		return nil, nil, err
	}
	return found, r.merge(found, results), nil
}

// load prepares the run, and returns what the inputs deploy.
func (r *run) load() (*builds.Found, error) {
	if err := r.prepare(); err != nil {
		return nil, err
	}
	found, err := r.find(r.paths, r.workTree())
	if err != nil {
		return nil, err
	}
	if err := r.choose(found); err != nil {
		return nil, err
	}
	r.convertConstraints(found, r.warn)
	r.target.Installed, err = r.readCRDs(&found.Sets[0].Inputs)
	return found, err
}

func (r *run) warn(text string) {
	r.progress.clear()
	report.Warn(r.cmd.ErrOrStderr(), text)
}

// judge returns a result for each set, with the findings on its builds. groups has what each is applied over.
func (r *run) judge(
	judges offline.Policies, found *builds.Found, groups []offline.Group, options offline.Options,
) []*offline.Result {
	for i, set := range found.Sets {
		groups[i].Inputs, groups[i].Gaps = set.Inputs, set.Gaps
		groups[i].IsBuilt = len(set.Builds) > 0 || found.HasParts
	}
	r.progress.begin("Judging", len(groups))
	results := judges.RunGroups(r.cmd.Context(), groups, options, r.progress.advance)
	for i, set := range found.Sets {
		results[i].Verdicts = append(verdictsOnBuilds(set), results[i].Verdicts...)
	}
	return results
}

func verdictsOnBuilds(set *builds.Set) (verdicts []offline.Verdict) {
	for _, f := range set.Findings {
		if len(verdicts) == 0 || verdicts[len(verdicts)-1].Build != f.Build {
			verdict := offline.Verdict{Place: f.At, Kind: "Build", Name: f.Build, Build: f.Build, IsBuild: true}
			verdicts = append(verdicts, verdict)
		}
		last := &verdicts[len(verdicts)-1]
		last.Findings = append(last.Findings, offline.Finding{Finding: f.Finding, At: f.At})
	}
	return verdicts
}

// readCRDs adds to the problems of inputs those of --crds.
func (r *run) readCRDs(inputs *manifest.Inputs) ([]*manifest.Object, error) {
	var read manifest.Inputs
	r.collector.Reading(func() { read = r.reader().Read(r.crds...) })
	inputs.Problems = append(read.KubernetesProblems(), inputs.Problems...)
	crds := onlyCRDs(read)
	if len(r.crds) > 0 && len(crds)+len(read.KubernetesProblems()) == 0 {
		return nil, errors.New("--crds: the files hold no CustomResourceDefinition")
	}
	return crds, nil
}

func onlyCRDs(in manifest.Inputs) []*manifest.Object {
	isOther := func(o *manifest.Object) bool { return o.GroupVersionKind() != discovery.CRDKind }
	return slices.DeleteFunc(in.Objects, isOther)
}
