package guards

import (
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/workloads"
)

// coverage is the kinds that a policy's match comes to at one moment.
type coverage struct {
	kinds []schema.GroupVersionKind
	// moved has the kinds that are served, but not in the version that the policy names.
	moved     []schema.GroupVersionKind
	unmatched []schema.GroupVersionKind
}

func (c coverage) equal(other coverage) bool {
	return slices.Equal(c.kinds, other.kinds) && slices.Equal(c.moved, other.moved) &&
		slices.Equal(c.unmatched, other.unmatched)
}

// coverageOf takes the last known kinds of an API that is down.
func (l *Loader) coverageOf(ctx context.Context, policy *Policy, expand expander) (c coverage) {
	add := func(kind schema.GroupVersionKind) {
		if !slices.Contains(c.kinds, kind) {
			c.kinds = append(c.kinds, kind)
		}
	}
	scope := policy.Object.Spec.Match.Scope
	isLeftOut := func(k discovery.Kind) bool {
		inScope := scope == "" || k.Namespaced == (scope == string(apiextensionsv1.NamespaceScoped))
		return !inScope || !l.Settings.coveredByWildcard(policy, k)
	}
	for _, kind := range declared.MatchedKinds(policy.Object.Spec.Match) {
		if !isWildcard(kind) {
			add(kind)
			if l.Live && !scheme.Scheme.IsGroupRegistered(kind.Group) && len(expand(ctx, kind)) == 0 {
				for _, other := range expand(ctx, kind.GroupKind().WithVersion(discovery.Any)) {
					c.moved = append(c.moved, other.GroupVersionKind)
				}
			}
			continue
		}
		covered := slices.DeleteFunc(slices.Clone(expand(ctx, kind)), isLeftOut)
		for _, k := range covered {
			add(k.GroupVersionKind)
		}
		if len(covered) == 0 {
			c.unmatched = append(c.unmatched, kind)
		}
	}
	if policy.template != nil && len(c.kinds) > 0 {
		// Constraints commonly list groups that are long gone.
		c.unmatched = nil
	}
	c.moved = slices.DeleteFunc(c.moved, func(k schema.GroupVersionKind) bool { return slices.Contains(c.kinds, k) })
	return c
}

// guardsOf returns the guards of a policy that has compiled.
func (l *Loader) guardsOf(policy *Policy, covered coverage) (guards []*pipeline.Guard, err error) {
	object := policy.Object
	match, err := narrowedMatchOf(&object.Spec, l.Settings.Exempt())
	if err != nil {
		return nil, err
	}
	mode := pipeline.PolicyMode(pipeline.ActionOf(object.Spec.Mode))
	if l.OnError != nil {
		mode.OnError = func(err error) { l.OnError(object, err) }
	}
	waivers := []pipeline.Step{pipeline.Ratchet, workloads.Inherited(covered.kinds)}
	if policy.template != nil {
		// Gatekeeper judges each object by itself, and an update as strictly as a create.
		waivers = []pipeline.Step{pipeline.OnScale}
	}

	var following []*pipeline.Guard
	for _, match.Kind = range covered.kinds {
		rules, err := policy.rules(match.Kind)
		if err != nil {
			return nil, err
		} else if rules == nil {
			continue
		}
		guard := &pipeline.Guard{Name: object.Name, Match: match, Rules: rules, Mode: mode, Waivers: waivers}
		guard.Hooks.Except = workloads.Exceptions
		guards = append(guards, guard)
		if policy.template == nil && match.Kind == workloads.PodKind && match.Judges(admissionv1.Create) {
			following = workloads.TemplateGuards(guard)
		}
	}
	for _, match.Kind = range covered.moved {
		following = append(following, movedGuard(object.Name, match))
	}
	return append(guards, following...), nil
}

// movedGuard tells authors that their objects have lost a policy, whose rules were written for another version.
func movedGuard(policy string, match pipeline.Match) *pipeline.Guard {
	match.AdmissionOnly = true
	what := fmt.Sprintf("Policy %q, which matches a version of %s that is not served", policy, match.Kind.Kind)
	rules := pipeline.Fixed(finding.NotChecked(fieldpath.New("apiVersion"), what, "tell its author"))
	return &pipeline.Guard{Name: policy, Match: match, Rules: rules, Mode: pipeline.PolicyMode(pipeline.Warn)}
}

// Unrestricted returns the guard that a Policy would have for a kind if nothing were exempt or protected, or nil
// if it does not match the kind. That is for a template's own tests.
func Unrestricted(object *v1alpha1.Policy) (func(schema.GroupVersionKind) *pipeline.Guard, finding.List) {
	policy := (&programs{print: true}).compilePolicy(object)
	match, err := matchOf(object.Spec.Match, nil)
	if err != nil {
		policy.Faults = append(policy.Faults, matchFault(err))
	}
	match.Operations = []admissionv1.Operation{admissionv1.Create, admissionv1.Update, admissionv1.Delete}
	return func(kind schema.GroupVersionKind) *pipeline.Guard {
		fits := func(pattern schema.GroupVersionKind) bool { return discovery.Fits(pattern, kind) }
		if !slices.ContainsFunc(declared.MatchedKinds(object.Spec.Match), fits) {
			return nil
		}
		guard := &pipeline.Guard{Name: object.Name, Match: match, Rules: policy.template}
		guard.Match.Kind = kind
		guard.Mode = pipeline.PolicyMode(pipeline.Enforce)
		return guard
	}, policy.Faults
}

func matchFault(err error) finding.Finding {
	return finding.NewError(finding.RulePolicyCompile, fieldpath.New("spec", "match"), err.Error(), "")
}
