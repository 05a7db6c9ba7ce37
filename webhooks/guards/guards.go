package guards

import (
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

var (
	podKind       = corev1.SchemeGroupVersion.WithKind("Pod")
	workloadKinds = []schema.GroupVersionKind{
		appsv1.SchemeGroupVersion.WithKind("Deployment"), appsv1.SchemeGroupVersion.WithKind("ReplicaSet"),
		appsv1.SchemeGroupVersion.WithKind("StatefulSet"), appsv1.SchemeGroupVersion.WithKind("DaemonSet"),
		batchv1.SchemeGroupVersion.WithKind("CronJob"), batchv1.SchemeGroupVersion.WithKind("Job"),
	}
	// frozenFields are those of Kubernetes' kinds that no update may change, or next to none.
	frozenFields = map[string][]string{
		"Pod": {"spec"}, "PersistentVolumeClaim": {"spec"}, "Service": {"spec.clusterIP", "spec.clusterIPs", "spec.loadBalancerClass"},
		"Job.batch":        {"spec.template", "spec.selector", "spec.completions", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy"},
		"StatefulSet.apps": {"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"},
		"Deployment.apps":  {"spec.selector"}, "DaemonSet.apps": {"spec.selector"}, "ReplicaSet.apps": {"spec.selector"},
	}
)

// coverage is the kinds that a policy's match comes to at one moment.
type coverage struct {
	kinds []schema.GroupVersionKind
	// moved has the kinds that are served, but not in the version that the policy names.
	moved     []schema.GroupVersionKind
	unmatched []schema.GroupVersionKind
}

func (c coverage) equal(other coverage) bool {
	return slices.Equal(c.kinds, other.kinds) && slices.Equal(c.moved, other.moved) && slices.Equal(c.unmatched, other.unmatched)
}

// coverageOf takes the last known kinds of an API that is down.
func (l *Loader) coverageOf(ctx context.Context, policy *Policy, expand func(context.Context, schema.GroupVersionKind) []discovery.Kind) (c coverage) {
	add := func(kind schema.GroupVersionKind) {
		if !slices.Contains(c.kinds, kind) {
			c.kinds = append(c.kinds, kind)
		}
	}
	for _, match := range policy.Object.Spec.Match.Kinds {
		kind := schema.FromAPIVersionAndKind(match.APIVersion, match.Kind)
		if !isWildcard(kind) {
			if add(kind); l.Live && !scheme.Scheme.IsGroupRegistered(kind.Group) && len(expand(ctx, kind)) == 0 {
				for _, other := range expand(ctx, kind.GroupKind().WithVersion(discovery.Any)) {
					c.moved = append(c.moved, other.GroupVersionKind)
				}
			}
			continue
		}
		covered := slices.DeleteFunc(slices.Clone(expand(ctx, kind)), func(k discovery.Kind) bool {
			scope := policy.Object.Spec.Match.Scope
			return !l.Settings.coveredByWildcard(policy, k) || (scope != "" && k.Namespaced != (scope == string(apiextensionsv1.NamespaceScoped)))
		})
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
	c.moved = slices.DeleteFunc(c.moved, func(kind schema.GroupVersionKind) bool { return slices.Contains(c.kinds, kind) })
	return c
}

// guardsOf returns the guards of a policy that has compiled.
func (l *Loader) guardsOf(policy *Policy, covered coverage) (guards []*pipeline.Guard, err error) {
	object := policy.Object
	match, err := narrowedMatchOf(&object.Spec, l.Settings.Exempt())
	if err != nil {
		return nil, err
	}
	var following []*pipeline.Guard
	for _, match.Kind = range covered.kinds {
		rules, err := policy.rules(match.Kind)
		if err != nil {
			return nil, err
		} else if rules == nil {
			continue
		}
		guard := pipeline.NewPolicyGuard(object.Name, match, rules, pipeline.ActionOf(object.Spec.Mode))
		guard.ReadsKeys = policy.Declared.ReadsKeys(match.Kind) || (policy.Rego != nil && engine.ReadsKeys(policy.Rego))
		guard.Mentions = (&Policy{Object: object}).Mentions
		guard.UserRules, guard.OwnerKinds = policy.userRules, ownerKinds(match.Kind, covered.kinds)
		for _, field := range frozenFields[match.Kind.GroupKind().String()] {
			guard.Frozen = append(guard.Frozen, fieldpath.Parse(field, nil))
		}
		if l.OnError != nil {
			guard.Notify = func(err error) { l.OnError(object, err) }
		}
		if guards = append(guards, guard); policy.template != nil {
			// Gatekeeper judges each object by itself, and an update as strictly as a create.
			guard.Ratchet, guard.OwnerKinds = pipeline.RatchetNothing, nil
		} else if match.Kind == podKind && match.Judges(admissionv1.Create) {
			following = forWorkloads(guard)
		}
	}
	for _, match.Kind = range covered.moved {
		following = append(following, movedGuard(object.Name, match))
	}
	return append(guards, following...), nil
}

// ownerKinds returns the workloads that make objects of kind, and that the policy judges too.
func ownerKinds(kind schema.GroupVersionKind, judged []schema.GroupVersionKind) (names []string) {
	if kind == podKind {
		return []string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job"}
	}
	for _, owner := range judged {
		if owner.Group == kind.Group && owner.Kind == map[string]string{"ReplicaSet.apps": "Deployment", "Job.batch": "CronJob"}[kind.GroupKind().String()] {
			names = append(names, owner.Kind)
		}
	}
	return names
}

// forWorkloads returns a guard on Pods for each kind that makes them.
func forWorkloads(pods *pipeline.Guard) (guards []*pipeline.Guard) {
	for _, kind := range workloadKinds {
		guard := *pods
		guard.Match.Kind, guard.Match.Operations = kind, nil
		guard.OfPods, guard.AdmissionOnly, guard.ReadsKeys, guard.OwnerKinds, guard.Frozen = true, true, false, nil, nil
		guards = append(guards, &guard)
	}
	return guards
}

// movedGuard tells authors that their objects have lost a policy. Its rules were written for another version, and are not run.
func movedGuard(policy string, match pipeline.Match) *pipeline.Guard {
	guard := pipeline.NewPolicyGuard(policy, match, pipeline.Fixed(finding.Finding{
		Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: fieldpath.New("apiVersion"), Hint: "tell its author",
		Message: fmt.Sprintf("not checked: Policy %q, which matches a version of %s that is not served", policy, match.Kind.Kind),
	}), pipeline.Warn)
	guard.AdmissionOnly = true
	return guard
}

// Unrestricted returns the guard that a Policy would have for a kind if nothing were exempt or protected, or nil
// if it does not match the kind. That is for a template's own tests.
func Unrestricted(object *v1alpha1.Policy) (guardOf func(schema.GroupVersionKind) *pipeline.Guard, faults finding.List) {
	policy := (&programs{print: true}).compilePolicy(object)
	match, err := matchOf(object.Spec.Match, nil)
	if err != nil {
		policy.Faults = append(policy.Faults, matchFault(err))
	}
	match.Operations = []admissionv1.Operation{admissionv1.Create, admissionv1.Update, admissionv1.Delete}
	return func(kind schema.GroupVersionKind) *pipeline.Guard {
		if !slices.ContainsFunc(object.Spec.Match.Kinds, func(k v1alpha1.Kind) bool {
			return discovery.Fits(schema.FromAPIVersionAndKind(k.APIVersion, k.Kind), kind)
		}) {
			return nil
		}
		guard := pipeline.NewPolicyGuard(object.Name, match, policy.template, pipeline.Enforce)
		guard.Match.Kind, guard.Ratchet = kind, pipeline.RatchetNothing
		return guard
	}, policy.Faults
}

func matchFault(err error) finding.Finding {
	return finding.Finding{Rule: finding.RulePolicyCompile, Severity: finding.Error, Path: fieldpath.New("spec", "match"), Message: err.Error()}
}
