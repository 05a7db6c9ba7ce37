package offline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
)

// RuleClusterScoped refuses a Policy on a kind that the admin has not opted in to.
const RuleClusterScoped = "match-cluster-scoped"

type identity struct{ kind, name string }

// declaration is a stored Policy or PolicyException. If it has a fault, it is not in force.
type declaration struct {
	object *unstructured.Unstructured
	place  manifest.Place
	fault  error
}

// storedPolicies works out which policies and exceptions would be stored.
type storedPolicies struct {
	Policies

	builtins []guards.Builtin
	// all holds the old objects and the inputs.
	all       []*manifest.Object
	byName    map[identity]declaration
	problems  []manifest.Problem
	unchecked []string
}

// addCluster takes the cluster's word for which of its policies are sound, since only it knows the admin's settings.
func (s *storedPolicies) addCluster(ctx context.Context, cluster *Connection) {
	for _, kind := range []schema.GroupVersionKind{guards.PolicyKind, guards.ExceptionKind} {
		found, err := cluster.Objects(ctx, contract.ObjectNeed(kind, "", ""))
		switch {
		case apierrors.IsForbidden(err):
			s.unchecked = append(s.unchecked, fmt.Sprintf("the cluster's %s objects, which you may not list", kind.Kind))
		case err != nil:
			s.problems = append(s.problems, manifest.Problem{Message: fmt.Sprintf("listing the cluster's %s objects: %v", kind.Kind, err)})
		default:
			for _, item := range found.Items {
				if object := (&unstructured.Unstructured{Object: item}); !stalled(item) {
					s.byName[identity{kind.Kind, object.GetName()}] = declaration{object: object}
				}
			}
		}
	}
}

func stalled(object map[string]any) bool {
	var policy v1alpha1.Policy
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object, &policy) == nil &&
		policy.Status.ObservedGeneration == policy.Generation && meta.IsStatusConditionTrue(policy.Status.Conditions, conditions.Stalled)
}

// apply judges the policies and exceptions among objects, and stores the admitted. Old ones are stored even with a fault.
func (s *storedPolicies) apply(ctx context.Context, objects []*manifest.Object, options Options, old bool) map[*manifest.Object]judgment {
	options.Guards, options.Old.Objects = guards.New(s.builtins, nil, nil), ownKinds(options.Old.Objects)
	// A Policy's match and its paths are compared with the CRDs.
	crds := slices.DeleteFunc(slices.Clone(s.all), func(o *manifest.Object) bool { return o.GroupVersionKind() != facts.CRDKind })
	options.Old.Objects = append(options.Old.Objects, crds...)
	files := newStore(ctx, ownKinds(objects), options)
	judged := map[*manifest.Object]judgment{}
	for _, input := range files.inputs {
		j := files.judge(ctx, input)
		s.adapt(input.source, j.verdict.Findings)
		input.refused = j.err != nil || j.verdict.Fails(false)
		judged[input.source] = judgment{verdict: j.verdict, err: j.err}

		d := declaration{place: j.verdict.Place, fault: j.err}
		if i := slices.IndexFunc(j.verdict.Findings, func(f Finding) bool { return f.Severity == finding.Error }); i >= 0 {
			d.place, d.fault = j.verdict.Findings[i].At, fmt.Errorf("%v", j.verdict.Findings[i].Finding)
		} else if j.err == nil {
			d.object, d.fault = j.verdict.stored()
		}
		if old || !input.refused {
			s.byName[identity{input.object.GetKind(), j.verdict.Name}] = d
		}
	}
	return judged
}

// adapt points findings at a folder's Rego files, and at the flag that stands in for the admin.
func (s *storedPolicies) adapt(source *manifest.Object, findings []Finding) {
	for i, f := range findings {
		if f.Rule == RuleClusterScoped {
			findings[i].Hint += ", and you to --policy-cluster-kind"
		}
		for _, folder := range s.Folders {
			if place, inModule := folder.Locate(f.Finding); inModule && folder.Policy == source {
				findings[i].At = place
			}
		}
	}
}

// load returns the set that the stored policies and exceptions make, and notes those that are not used.
func (s *storedPolicies) load(ctx context.Context, cluster *Connection) *guards.Set {
	var sound []*unstructured.Unstructured
	for _, d := range s.byName {
		if d.fault == nil {
			sound = append(sound, d.object)
		}
	}
	// They have been judged, here or by the cluster.
	set, undecodable := (&guards.Loader{Settings: s.Settings, Builtins: s.builtins, Expand: s.expander(cluster)}).Load(ctx, sound, nil)
	uncompiled := map[identity]error{}
	for _, policy := range set.Policies() {
		if !policy.InForce() {
			uncompiled[identity{guards.PolicyKind.Kind, policy.Object.Name}] = fmt.Errorf("%v", policy.Faults[0])
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(s.byName), identity.compare) {
		d := s.byName[id]
		if fault := cmp.Or(d.fault, undecodable[d.object], uncompiled[id]); fault != nil {
			s.problems = append(s.problems, manifest.Problem{Place: d.place, Message: fmt.Sprintf("the stored %s %q is not used: %v", id.kind, id.name, fault)})
		}
	}
	return set
}

func (a identity) compare(b identity) int {
	return slices.Compare([]string{a.kind, a.name}, []string{b.kind, b.name})
}

// expander takes a wildcard for the kinds among the files that fit it, in whichever version, and for those of the cluster.
func (s *storedPolicies) expander(cluster *Connection) func(context.Context, schema.GroupVersionKind) []discovery.Kind {
	return func(ctx context.Context, pattern schema.GroupVersionKind) (kinds []discovery.Kind) {
		if cluster != nil {
			kinds, _ = cluster.Kinds.Expand(ctx, pattern) // A cluster that is down fails the other reads too.
		}
		known, seen := newScopes(s.all, false), map[schema.GroupVersionKind]bool{}
		for _, object := range s.all {
			kind := object.GroupVersionKind()
			if !seen[kind] && discovery.Fits(pattern, kind) {
				seen[kind], kinds = true, append(kinds, discovery.Kind{GroupVersionKind: kind, Namespaced: !known.clusterWide[kind.GroupKind()]})
			}
		}
		return kinds
	}
}
