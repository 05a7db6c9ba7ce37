package guards

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/pipeline"
)

// ConditionInForce is the condition of a Policy that says whether it judges objects.
const ConditionInForce = "InForce"

// Loader makes sets of stored policies and exceptions. It compiles only what has
// changed since the last, and keeps the other guards. It serves one goroutine.
type Loader struct {
	Settings Settings
	// Builtins must include Settings.OwnKinds.
	Builtins []Builtin
	// Expand, if set, returns the kinds that a pattern stands for. Live says that those are all that the
	// cluster serves, and Expand must then be safe for concurrent use.
	Expand expander
	Live   bool
	// OnError, if set, is told when a policy could not judge a request.
	OnError func(policy *v1alpha1.Policy, err error)

	programs programs
	loaded   map[revision]compilation
	// verdicts holds the last one on each policy's match.
	verdicts map[types.UID]verdict
}

// revision identifies a stored spec. Objects from files have no UID.
type revision struct {
	uid        types.UID
	name       string
	generation int64
}

type compilation struct {
	Policy

	modules modulesDigest
	// covered is what its guards were made for.
	covered *coverage
}

type verdict struct {
	// on is the part of the spec that was judged, and scopes are the facts that it rests on.
	on     v1alpha1.PolicySpec
	scopes string
	faults finding.List
}

// Load returns the set of objects, which are policies and exceptions, and the errors of those that do not decode.
//
// A policy may have been stored without admission, or before the admin took back an opt-in,
// so its match is judged again with the facts of source. Without one, the caller must have judged it.
func (l *Loader) Load(ctx context.Context, objects []*unstructured.Unstructured,
	source facts.Source) (*Set, map[*unstructured.Unstructured]error) {
	byName := func(a, b *unstructured.Unstructured) int { return cmp.Compare(a.GetName(), b.GetName()) }
	var policies []*Policy
	var exceptions []v1alpha1.PolicyException
	undecodable := map[*unstructured.Unstructured]error{}
	loaded, verdicts, used := map[revision]compilation{}, map[types.UID]verdict{}, map[modulesDigest]bool{}
	expand := l.memoizedExpand()
	if source != nil {
		source = facts.Memoize(source)
	}
	l.programs.print = l.Settings.Print
	for _, raw := range slices.SortedFunc(slices.Values(objects), byName) {
		if raw.GetKind() == ExceptionKind.Kind {
			if exception, err := decode[v1alpha1.PolicyException](raw); err != nil {
				undecodable[raw] = err
			} else {
				exceptions = append(exceptions, *exception)
			}
			continue
		}
		object, err := decode[v1alpha1.Policy](raw)
		if err != nil {
			undecodable[raw] = err
			continue
		}
		id := revision{object.UID, object.Name, object.Generation}
		compiled, known := l.loaded[id]
		if !known || id.uid == "" {
			compiled = compilation{Policy: l.programs.compilePolicy(object), modules: digestOf(object)}
		}
		l.cover(&compiled, l.coverageOf(ctx, &compiled.Policy, expand))
		loaded[id], used[compiled.modules] = compiled, true

		policy := compiled.Policy
		policy.Object = object
		if source != nil {
			v, err := l.judgeMatch(ctx, raw, object, source)
			policy.Undecided = err
			if err == nil {
				verdicts[object.UID] = v
				policy.Faults = slices.Concat(v.faults, policy.Faults)
			}
		}
		if !policy.InForce() {
			policy.Guards = nil
		}
		policies = append(policies, &policy)
	}
	l.loaded, l.verdicts = loaded, verdicts
	maps.DeleteFunc(l.programs.compiled, func(digest modulesDigest, _ *program) bool { return !used[digest] })
	return New(l.builtins(), policies, exceptions), undecodable
}

// builtins lends discovery to the guard of Policies, so that it can tell what their wildcards stand for.
func (l *Loader) builtins() []Builtin {
	builtins := slices.Clone(l.Builtins)
	for i, builtin := range builtins {
		if l.Live && builtin.Kind == PolicyKind {
			inspect := policyInspector{l.Settings, l.Expand}.inspect
			builtins[i] = NewBuiltin(PolicyKind, func() (*pipeline.Guard, error) { return builtin.inspecting(inspect) })
		}
	}
	return builtins
}

// inspecting returns a copy of the guard with another inspector, or with none.
func (b Builtin) inspecting(inspect inspector) (*pipeline.Guard, error) {
	shared, err := b.Guard()
	if err != nil {
		return nil, err
	}
	guard := *shared
	guard.Hooks.Inspect = inspect
	return &guard, nil
}

// memoizedExpand serves one Load, in which thousands of policies may name the same kind.
func (l *Loader) memoizedExpand() expander {
	known := map[schema.GroupVersionKind][]discovery.Kind{}
	return func(ctx context.Context, pattern schema.GroupVersionKind) []discovery.Kind {
		if _, asked := known[pattern]; !asked && l.Expand != nil {
			known[pattern] = l.Expand(ctx, pattern)
		}
		return known[pattern]
	}
}

// cover makes a policy's guards, unless it has those already.
func (l *Loader) cover(c *compilation, covered coverage) {
	if len(c.Faults) > 0 || (c.covered != nil && c.covered.equal(covered)) {
		return
	}
	guards, err := l.guardsOf(&c.Policy, covered)
	if err != nil {
		c.Faults = finding.List{matchFault(err)}
	}
	c.Guards, c.Unmatched = guards, covered.unmatched
	c.covered = &covered
}

// scopesOf sums up the only facts that the verdict on a match depends on.
func scopesOf(ctx context.Context, match v1alpha1.Match, source facts.Source) (scopes string) {
	for _, kind := range declared.MatchedKinds(match) {
		if isKubernetes(kind.Group) {
			fact, err := source.Kind(ctx, contract.NeedOf(kind))
			scopes += fmt.Sprint(fact, err)
		}
	}
	return scopes
}

// judgeMatch judges a stored Policy as admission would, apart from compiling it. An API that is
// down takes no policy out of force, and puts none in: an earlier verdict on the same match stands.
func (l *Loader) judgeMatch(ctx context.Context, raw *unstructured.Unstructured, object *v1alpha1.Policy,
	source facts.Source) (verdict, error) {
	judged := v1alpha1.PolicySpec{Match: object.Spec.Match, Gatekeeper: object.Spec.Gatekeeper}
	scopes := scopesOf(ctx, object.Spec.Match, source)
	earlier, found := l.verdicts[object.UID]
	found = found && equality.Semantic.DeepEqual(earlier.on, judged)
	if found && earlier.scopes == scopes {
		return earlier, nil
	}
	i := slices.IndexFunc(l.Builtins, func(b Builtin) bool { return b.Kind == PolicyKind })
	guard, err := l.Builtins[i].inspecting(nil)
	if err != nil {
		return verdict{}, err
	}
	request := pipeline.Request{Guards: []*pipeline.Guard{guard}, Object: raw, Mutated: true}
	findings, err := (&pipeline.Pipeline{Facts: source}).Judge(ctx, request)
	if err == nil {
		return verdict{judged, scopes, findings.Only(finding.Error)}, nil
	}
	if found {
		return earlier, nil
	}
	// A replica that has just started takes the verdict of those before it from the status.
	inForce := meta.FindStatusCondition(object.Status.Conditions, ConditionInForce)
	if inForce != nil && inForce.Status == metav1.ConditionTrue && inForce.ObservedGeneration == object.Generation {
		return verdict{on: judged, scopes: "unknown"}, nil
	}
	return verdict{}, err
}

func decode[T any](raw *unstructured.Unstructured) (*T, error) {
	object := new(T)
	return object, runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, object)
}
