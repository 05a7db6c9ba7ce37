// Package audit judges a cluster's stored objects once, with the user's own rights. It writes nothing.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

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
	"upfront.dev/upfront/webhooks/stored"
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
	// exclusions has the namespaces that kept some guard away, by the reason.
	exclusions map[string]sets.Set[string]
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
	result.Verdicts, result.PassedOverReasons = nil, map[string]int{}
	readable := &permitted{Source: cluster}
	r := &run{
		Options: options, cluster: cluster, result: result, guardOnly: map[schema.GroupVersionKind]guards.Builtin{},
		exclusions: map[string]sets.Set[string]{inExempt: {}, inOff: {}}, needRequester: sets.New[string](),
		// Whatever is read is read with the user's rights, so no access check is needed.
		source: facts.Memoize(facts.WithoutRequester(readable, true)),
	}
	for _, kind := range builtin.Kinds {
		r.guardOnly[kind.GroupVersionKind()] = kind.Builtin(false)
	}
	r.findScope(ctx, set)

	byName := func(a, b schema.GroupVersionKind) int {
		return cmp.Compare(a.Kind+" "+a.String(), b.Kind+" "+b.String())
	}
	for _, kind := range slices.SortedFunc(maps.Keys(r.scope.Targets), byName) {
		r.auditKind(ctx, kind)
	}
	for _, kind := range readable.deniedKinds() {
		r.unchecked("what depends on %s objects that you may not read", kind)
	}
	for _, policy := range sets.List(r.needRequester) {
		r.unchecked("what Policy %q says of the requester, since a stored object has none", policy)
	}
	r.noteExclusions()
	byNamespace := func(a, b offline.Verdict) int { return cmp.Compare(a.Namespace, b.Namespace) }
	slices.SortStableFunc(result.Verdicts, byNamespace)
	return result
}

func (r *run) problem(format string, args ...any) {
	r.result.Problems = append(r.result.Problems, manifest.Problem{Message: fmt.Sprintf(format, args...)})
}

func (r *run) unchecked(format string, args ...any) {
	r.result.Unchecked = append(r.result.Unchecked, fmt.Sprintf(format, args...))
}

func (r *run) findScope(ctx context.Context, set *guards.Set) {
	resources := map[schema.GroupVersionKind]discovery.Resource{}
	var err error
	for _, kind := range set.Kinds() {
		resources[kind], err = r.cluster.Kinds.Lookup(ctx, kind)
		if err != nil {
			r.problem("discovering %s: %v", kind.Kind, err)
			r.result.Unlisted = append(r.result.Unlisted, kind.Kind)
		}
	}
	lookup := func(kind schema.GroupVersionKind) (discovery.Resource, error) { return resources[kind], nil }
	r.scope, err = set.Scope(lookup)
	if err != nil {
		r.problem("%v", err)
	}
}

// isLeftOut is true for all but the folders' guards, if there are folders.
func (r *run) isLeftOut(guard *pipeline.Guard) bool {
	return len(r.Policies.Folders) > 0 && !slices.ContainsFunc(r.Policies.Folders, func(f *policyfolder.Folder) bool {
		return guard.Mode.Webhook.ServesPolicies() && f.Policy.GetName() == guard.Name
	})
}

func (r *run) auditKind(ctx context.Context, kind schema.GroupVersionKind) {
	target := r.scope.Targets[kind]
	guards := slices.DeleteFunc(slices.Clone(target.Guards), r.isLeftOut)
	if len(guards) == 0 || (r.Namespace != "" && !target.Resource.Namespaced) {
		return
	}
	earlier := len(r.result.Verdicts)
	var batch []*stored.Object
	flush := func() {
		before := len(r.result.Verdicts)
		outcomes, err := parallel.Map(ctx, batch, func(ctx context.Context, object *stored.Object) (outcome, error) {
			return r.judge(ctx, object), nil
		})
		if err != nil {
			r.problem("judging the %s objects: %v", kind.Kind, err)
		}
		for i := 0; i < len(batch) && err == nil; i++ {
			r.record(batch[i], outcomes[i])
		}
		if len(r.result.Verdicts) > before {
			fmt.Fprintf(r.Progress, "upfront: judged %d of kind %s\n", len(r.result.Verdicts)-earlier, kind.Kind)
		}
		batch = nil
	}
	all := contract.ObjectNeed(kind, r.Namespace, "")
	err := r.cluster.Each(ctx, target.Resource, all, func(object *unstructured.Unstructured) error {
		batch = append(batch, &stored.Object{Unstructured: object, Guards: guards, Scope: r.scope})
		if len(batch) == batchSize {
			flush()
		}
		return nil
	})
	flush()
	if err == nil {
		return
	}
	r.result.Unlisted = append(r.result.Unlisted, kind.Kind)
	if apierrors.IsForbidden(err) {
		r.unchecked("the %s objects, which you may not list", kind.Kind)
	} else {
		r.problem("listing the %s objects: %v", kind.Kind, err)
	}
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

func (r *run) record(object *stored.Object, o outcome) {
	// The namespace stands where the formats have a file.
	place := manifest.Place{File: cmp.Or(object.GetNamespace(), "(cluster)")}
	if o.err != nil {
		r.problem("%s %q in %s could not be judged: %v", object.GetKind(), object.GetName(), place.File, o.err)
		return
	}
	if o.exclusion != "" {
		r.exclusions[o.exclusion].Insert(object.GetNamespace())
	}
	if o.passedOver != "" {
		r.result.PassedOver[object.GetKind()]++
		r.result.PassedOverReasons[o.passedOver]++
		return
	}
	for _, guard := range o.selected {
		if len(guard.Rules.Reads().Requester) > 0 {
			r.needRequester.Insert(guard.Name)
		}
	}
	verdict := offline.Verdict{
		Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(),
		Place: place, Incomplete: o.incomplete,
	}
	for _, f := range o.findings.Sorted() {
		if f.Unknown == finding.NotInInputs {
			// What could not be read is told once, for the whole run.
			verdict.Incomplete = true
		} else {
			verdict.Findings = append(verdict.Findings, offline.Finding{Finding: f, At: place})
		}
	}
	r.result.Verdicts = append(r.result.Verdicts, verdict)
}

func (r *run) judge(ctx context.Context, object *stored.Object) outcome {
	if object.GetDeletionTimestamp() != nil {
		return outcome{passedOver: beingDeleted}
	}
	exclusion, err := r.exclusion(ctx, object.GetNamespace(), object.Guards)
	if err != nil {
		return outcome{err: err}
	}
	selected, complete, err := object.Selected(ctx, r.source)
	o := outcome{incomplete: !complete, exclusion: exclusion, selected: selected, err: err}
	if len(selected) == 0 {
		o.passedOver = cmp.Or(exclusion, whyUnmatched(object, complete))
	}
	for _, guard := range selected {
		if guard.Mode.Webhook == pipeline.WebhookValidate && stamp.Of(object.Unstructured) == "" {
			guard, err = r.guardOnly[guard.Match.Kind].Guard()
			if err != nil {
				return outcome{err: err}
			}
		}
		findings, err := object.Judge(ctx, guard.ForAudit(), r.source)
		if err != nil {
			return outcome{err: err}
		}
		o.findings = append(o.findings, findings.Heard()...)
	}
	return o
}

// permitted takes a fact that the user may not read for an unknown one, so that a viewer's audit still finds the rest.
type permitted struct {
	facts.Source

	forbidden sync.Map
}

func (p *permitted) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	fact, err := p.Source.Secret(ctx, need)
	return unlessForbidden(p, contract.SecretKind.Kind, fact, err)
}

func (p *permitted) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	fact, err := p.Source.Objects(ctx, need)
	if need.ForWriters {
		return fact, err
	}
	return unlessForbidden(p, need.Kind, fact, err)
}

func unlessForbidden[F any](p *permitted, kind string, fact *F, err error) (unknown *F, _ error) {
	if !apierrors.IsForbidden(err) {
		return fact, err
	}
	p.forbidden.Store(kind, true)
	return unknown, nil
}

func (p *permitted) deniedKinds() (kinds []string) {
	for kind := range p.forbidden.Range {
		kinds = append(kinds, kind.(string))
	}
	slices.Sort(kinds)
	return kinds
}
