package offline

import (
	"context"
	"os"
	"slices"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
)

// Policies brings users' policies and exceptions to a run.
type Policies struct {
	Settings guards.Settings
	// Folders are applied after the inputs, so they replace a Policy of the same name.
	Folders []*policyfolder.Folder
}

// Run judges the policies and exceptions of the files, and then the other inputs under those that
// would be stored: the cluster's, replaced by the old ones, replaced by the admitted inputs.
func (p Policies) Run(ctx context.Context, inputs manifest.Inputs, options Options) *Result {
	if len(inputs.Objects) == 0 {
		// A folder's Policy does not make up for empty inputs.
		inputs.Problems = inputProblems(inputs, Options{SkipForeign: options.SkipForeign})
	}
	_, result := p.run(ctx, inputs, options)
	return result
}

// InCluster returns the set that a cluster would judge by with the folders' policies applied, and the verdicts on those. The cluster may be nil.
func (p Policies) InCluster(ctx context.Context, cluster *Connection) (*guards.Set, *Result) {
	return p.run(ctx, manifest.Inputs{}, Options{Cluster: cluster, SkipForeign: true})
}

func (p Policies) run(ctx context.Context, inputs manifest.Inputs, options Options) (*guards.Set, *Result) {
	stored := p.load(ctx, &inputs, &options)
	result := Run(ctx, inputs, options)
	result.Problems, result.Unchecked = append(stored.problems, result.Problems...), append(stored.unchecked, result.Unchecked...)
	return options.Guards, result
}

// load adds the folders to inputs, and gives options its guards.
func (p Policies) load(ctx context.Context, inputs *manifest.Inputs, options *Options) *storedPolicies {
	inputs.Objects = slices.DeleteFunc(slices.Clone(inputs.Objects), p.isUnpacked)
	options.Old.Objects = slices.DeleteFunc(slices.Clone(options.Old.Objects), p.isUnpacked)
	packFolders(options.Old.Objects)
	met := packFolders(inputs.Objects)
	for _, folder := range p.Folders {
		inputs.Objects = append(inputs.Objects, folder.Policy)
	}
	p.Folders, p.Settings.Print = append(met, p.Folders...), true

	stored := &storedPolicies{Policies: p, byName: map[identity]declaration{}}
	entries, err := p.Settings.CatalogKinds()
	if err != nil {
		stored.problems = append(stored.problems, manifest.Problem{Message: "reading the catalog: " + err.Error()})
	}
	stored.builtins, options.catalog = slices.Concat(p.Settings.Kinds, entries), len(entries) > 0
	stored.all = slices.Concat(options.Old.Objects, inputs.Objects)
	if options.Cluster == nil && !slices.ContainsFunc(stored.all, isOwnKind) {
		options.Guards = guards.New(stored.builtins, nil, nil)
		return stored
	}

	stored.builtins = append(stored.builtins, p.Settings.OwnKinds()...)
	if options.Cluster != nil {
		stored.addCluster(ctx, options.Cluster)
	}
	stored.apply(ctx, options.Old.Objects, Options{}, true)
	options.judged = stored.apply(ctx, inputs.Objects, *options, false)
	options.Guards = stored.load(ctx, options.Cluster)
	return stored
}

// packFolders gives the manifests of policy folders among objects their modules.
func packFolders(objects []*manifest.Object) (folders []*policyfolder.Folder) {
	for i, object := range objects {
		if folder, found := policyfolder.Of(object); found {
			objects[i], folders = folder.Policy, append(folders, folder)
		}
	}
	return folders
}

// isUnpacked is true for a folder's manifest, met again because the folder lies among the inputs.
func (p Policies) isUnpacked(object *manifest.Object) bool {
	return slices.ContainsFunc(p.Folders, func(folder *policyfolder.Folder) bool {
		if !isOwnKind(object) {
			return false
		}
		a, errA := os.Stat(object.File())
		b, errB := os.Stat(folder.Policy.File())
		return errA == nil && errB == nil && os.SameFile(a, b)
	})
}

func isOwnKind(object *manifest.Object) bool {
	kind := folded(object.GroupVersionKind())
	return kind == folded(guards.PolicyKind) || kind == folded(guards.ExceptionKind)
}

func ownKinds(objects []*manifest.Object) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(object *manifest.Object) bool { return !isOwnKind(object) })
}
