// Package audit judges a cluster's stored objects once, with the user's own rights. It writes nothing.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
	"upfront.dev/upfront/webhooks/offline"
	"upfront.dev/upfront/webhooks/pipeline"
)

// batchSize is how many objects are judged between two lines of progress.
const batchSize = 1000

// Options say what is audited.
type Options struct {
	// Namespace is all if empty.
	Namespace string
	// Policies judge alone if they have folders.
	Policies offline.Policies
	Progress io.Writer
}

type run struct {
	Options

	cluster *offline.Connection
	scope   pipeline.Scope
	source  facts.Source
	// guardOnly has the guards of built-in kinds for the objects that another operator converges.
	guardOnly map[schema.GroupVersionKind]guards.Builtin
	result    *offline.Result
	// exclusions has the reason of each namespace that kept some guard away.
	exclusions map[string]string
	// needRequester has the policies that judged something, and have rules on the requester.
	needRequester sets.Set[string]
}

// Run returns a verdict on each guarded object, in the order of their namespaces.
func Run(ctx context.Context, cluster *offline.Connection, options Options) *offline.Result {
	if len(options.Policies.Folders) == 0 {
		options.Policies.Settings.Catalog = offline.Enforced
		options.Policies.Settings.Catalog.Labelled = true
	}
	set, result := options.Policies.InCluster(ctx, cluster)
	if slices.ContainsFunc(result.Verdicts, func(v offline.Verdict) bool { return v.Fails(false) }) {
		return result
	}
	readable := &permitted{Source: cluster}
	// Whatever is read is read with the user's rights, so no access check is needed.
	r := &run{Options: options, cluster: cluster, result: result, source: facts.Memoize(facts.ForStored(readable, true))}
	r.result.Verdicts, r.guardOnly = nil, map[schema.GroupVersionKind]guards.Builtin{}
	r.result.PassedOverReasons, r.exclusions, r.needRequester = map[string]int{}, map[string]string{}, sets.New[string]()
	for _, kind := range builtin.Kinds {
		r.guardOnly[kind.GroupVersionKind()] = kind.Builtin(false)
	}
	r.findTargets(ctx, set)

	byName := func(a, b schema.GroupVersionKind) int {
		return cmp.Compare(a.Kind+" "+a.String(), b.Kind+" "+b.String())
	}
	for _, kind := range slices.SortedFunc(maps.Keys(r.scope.Targets), byName) {
		err := r.auditKind(ctx, kind)
		if err != nil {
			result.Unlisted = append(result.Unlisted, kind.Kind)
		}
		switch {
		case apierrors.IsForbidden(err):
			result.Unchecked = append(result.Unchecked, fmt.Sprintf("the %s objects, which you may not list", kind.Kind))
		case err != nil:
			r.problem("listing the %s objects: %v", kind.Kind, err)
		}
	}
	result.Unchecked = append(result.Unchecked, readable.denied()...)
	for _, policy := range sets.List(r.needRequester) {
		result.Unchecked = append(result.Unchecked, fmt.Sprintf("what Policy %q says of the requester, since a stored object has none", policy))
	}
	r.noteExclusions()
	slices.SortStableFunc(result.Verdicts, func(a, b offline.Verdict) int { return cmp.Compare(a.Namespace, b.Namespace) })
	return result
}

func (r *run) problem(format string, args ...any) {
	r.result.Problems = append(r.result.Problems, manifest.Problem{Message: fmt.Sprintf(format, args...)})
}

func (r *run) findTargets(ctx context.Context, set *guards.Set) {
	resources := map[schema.GroupVersionKind]discovery.Resource{}
	for _, kind := range set.Kinds() {
		var err error
		if resources[kind], err = r.cluster.Kinds.Lookup(ctx, kind); err != nil {
			r.problem("discovering %s: %v", kind.Kind, err)
			r.result.Unlisted = append(r.result.Unlisted, kind.Kind)
		}
	}
	scope, err := set.Scope(func(kind schema.GroupVersionKind) (discovery.Resource, error) { return resources[kind], nil })
	if err != nil {
		r.problem("%v", err)
	}
	for kind, target := range scope.Targets {
		if folders := r.Policies.Folders; len(folders) > 0 {
			target.Guards = slices.DeleteFunc(slices.Clone(target.Guards), func(g *pipeline.Guard) bool {
				return !slices.ContainsFunc(folders, func(f *policyfolder.Folder) bool {
					return g.Origin == pipeline.UserPolicy && f.Policy.GetName() == g.Name
				})
			})
		}
		if scope.Targets[kind] = target; len(target.Guards) == 0 || (r.Namespace != "" && !target.Resource.Namespaced) {
			delete(scope.Targets, kind)
		}
	}
	r.scope = scope
}

func (r *run) auditKind(ctx context.Context, kind schema.GroupVersionKind) error {
	target, earlier := r.scope.Targets[kind], len(r.result.Verdicts)
	var batch []*unstructured.Unstructured
	flush := func() {
		before := len(r.result.Verdicts)
		r.judgeAll(ctx, batch, target.Guards)
		if len(r.result.Verdicts) > before {
			fmt.Fprintf(r.Progress, "upfront: judged %d of kind %s\n", len(r.result.Verdicts)-earlier, kind.Kind)
		}
		batch = nil
	}
	defer flush()
	return r.cluster.Each(ctx, target.Resource, contract.ObjectNeed(kind, r.Namespace, ""), func(object *unstructured.Unstructured) error {
		if batch = append(batch, object); len(batch) == batchSize {
			flush()
		}
		return nil
	})
}

// outcome is what became of one object.
type outcome struct {
	findings finding.List
	// incomplete says that some rule lacked a fact.
	incomplete bool
	// passedOver is the reason if no guard judged the object, and exclusion is that of its namespace even if one did.
	passedOver, exclusion string
	// selected are the guards that judged it.
	selected []*pipeline.Guard
	err      error
}

func (r *run) judgeAll(ctx context.Context, objects []*unstructured.Unstructured, guards []*pipeline.Guard) {
	outcomes, err := parallel.Map(ctx, objects, func(ctx context.Context, object *unstructured.Unstructured) (outcome, error) {
		return r.judge(ctx, object, guards), nil
	})
	if err != nil {
		r.problem("judging the %s objects: %v", objects[0].GetKind(), err)
		return
	}
	for i, object := range objects {
		r.record(object, outcomes[i])
	}
}

func (r *run) record(object *unstructured.Unstructured, o outcome) {
	if o.err != nil {
		r.problem("%s %q in %s could not be judged: %v", object.GetKind(), object.GetName(), placeOf(object).File, o.err)
		return
	}
	if o.exclusion != "" {
		r.exclusions[object.GetNamespace()] = o.exclusion
	}
	if o.passedOver != "" {
		r.result.PassedOver[object.GetKind()]++
		r.result.PassedOverReasons[o.passedOver]++
		return
	}
	for _, guard := range o.selected {
		if len(guard.UserRules) > 0 {
			r.needRequester.Insert(guard.Name)
		}
	}
	verdict := offline.Verdict{
		Place: placeOf(object), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), Incomplete: o.incomplete,
	}
	for _, f := range o.findings {
		verdict.Findings = append(verdict.Findings, offline.Finding{Finding: f, At: verdict.Place})
	}
	r.result.Verdicts = append(r.result.Verdicts, verdict)
}

// placeOf puts the namespace where the formats have a file.
func placeOf(object *unstructured.Unstructured) manifest.Place {
	return manifest.Place{File: cmp.Or(object.GetNamespace(), "(cluster)")}
}

func (r *run) judge(ctx context.Context, object *unstructured.Unstructured, guards []*pipeline.Guard) outcome {
	if object.GetDeletionTimestamp() != nil {
		return outcome{passedOver: beingDeleted}
	}
	exclusion, err := r.exclusion(ctx, object.GetNamespace(), guards)
	if err != nil {
		return outcome{err: err}
	}
	request := pipeline.Request{Guards: guards, Object: object, Stored: true}
	selected, complete, err := (&pipeline.Pipeline{Facts: r.source}).Selects(ctx, request)
	if err != nil {
		return outcome{err: err}
	}
	if len(selected) == 0 {
		return outcome{passedOver: cmp.Or(exclusion, whyUnmatched(object, guards, complete)), exclusion: exclusion}
	}
	all, err := r.findings(ctx, object, selected)
	// What could not be read is told once, for the whole run.
	known := slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return f.Hint == facts.UnknownHint })
	return outcome{findings: known.Sorted(), incomplete: !complete || len(known) < len(all), exclusion: exclusion, selected: selected, err: err}
}

func (r *run) findings(ctx context.Context, object *unstructured.Unstructured, guards []*pipeline.Guard) (all finding.List, err error) {
	for _, guard := range guards {
		if guard.Origin == pipeline.BuiltIn && stamp.Of(object) == "" {
			if guard, err = r.guardOnly[guard.Match.Kind].Guard(); err != nil {
				return nil, err
			}
		}
		request := r.scope.Request(guard.Strict())
		request.Object = object
		findings, err := (&pipeline.Pipeline{Facts: r.source}).Judge(ctx, request)
		if err != nil {
			return nil, err
		}
		all = append(all, findings...)
	}
	return all, nil
}
