package gatekeeper

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/guards"
)

// messageList gathers the messages that apply.
type messageList []string

func (l *messageList) addIf(applies bool, message string) {
	if applies {
		*l = append(*l, message)
	}
}

// runsInWebhook reports whether a webhook runs the Policy for an operation.
func (d *draft) runsInWebhook(operation string) bool {
	return d.Spec.Mode != v1alpha1.ModeAudit && d.judges(operation)
}

// differences returns what one Policy does otherwise on a cluster than its Constraint did.
func (in *installation) differences(d *draft) []string {
	return slices.Concat(in.operationDifferences(d), in.engineDifferences(d), in.inputDifferences(d))
}

func (in *installation) operationDifferences(d *draft) (found messageList) {
	words := d.rego.words
	deletes, updates := d.runsInWebhook(opDelete), d.runsInWebhook(opUpdate)
	isDefault := in.webhook.isDefault()
	found.addIf(deletes && isDefault,
		"its Policy judges deletes, since its template asks for them; Gatekeeper did only if its webhook was sent them")
	found.addIf(d.Spec.Mode != v1alpha1.ModeAudit && !deletes && d.asksForDeletes(),
		"its template asks for deletes, but Gatekeeper was sent none, so its Policy judges none")
	namesNone := len(d.target.Operations) == 0 && !words.HasAny(opUpdate, opDelete)
	found.addIf(updates && !deletes && isDefault && namesNone && words.Has("oldObject"),
		"its template reads oldObject, but its Policy judges no deletes; if Gatekeeper did, add DELETE to match.operations")
	found.addIf(!d.judges(opCreate) && d.judges(opUpdate) && !d.Spec.Gatekeeper.Audit.Disabled,
		"weaker: its Policy is not audited, since it judges no creates")
	if updates {
		found.addIf(words.Has("status") && d.matches(in.webhook.sendsStatus),
			"weaker: upfront does not judge updates of the subresource status")
		found.addIf(words.Has("replicas") && !d.constraint.namesKind("Scale") && d.matches(mayScale),
			"stricter: its Policy also judges kubectl scale and autoscalers")
		found.addIf(d.Spec.Match.NamespaceSelector != nil && d.constraint.namesKind(contract.NamespaceKind.Kind),
			"weaker: an update that takes a Namespace out of its namespaceSelector is not judged")
	}
	return found
}

func (in *installation) engineDifferences(d *draft) (found messageList) {
	found.addIf(d.target.cel() != nil, "Gatekeeper runs its template's CEL, and its Policy runs the Rego")
	vapRefuses := in.hasVAP(d) && d.constraint.modeAt(pointVAP) == v1alpha1.ModeEnforce
	found.addIf(vapRefuses && d.Spec.FailurePolicy == v1alpha1.FailurePolicyIgnore,
		"weaker: its ValidatingAdmissionPolicy refuses while Gatekeeper is down; "+
			"for that, set its Policy's failurePolicy to Fail")
	return found
}

func (in *installation) inputDifferences(d *draft) (found messageList) {
	// The core group has only one version.
	hasVersions := d.matches(func(kind schema.GroupKind) bool { return kind.Group != "" })
	found.addIf(d.Spec.Mode != v1alpha1.ModeAudit && d.rego.readsVersion && hasVersions,
		"its template reads the object's version, and upfront is sent the preferred one, whichever was written")
	found.addIf(d.rego.words.Has("managedFields"), "its template reads managedFields, which upfront leaves out")
	unsynced := in.unsynced(d)
	found.addIf(len(unsynced) > 0,
		fmt.Sprintf("data.inventory now has %s, which Gatekeeper does not sync", strings.Join(unsynced, ", ")))
	return found
}

// sharedDifferences returns those of a Policy that come of the installation, and so name no Constraint.
func (in *installation) sharedDifferences(d *draft) (found messageList) {
	if d.Spec.Mode == v1alpha1.ModeAudit {
		return nil
	}
	found.addIf(in.webhook.isDefault(),
		"found no ValidatingWebhookConfiguration of Gatekeeper's, so the Policies follow its default one: "+
			"they fail open, and exempt "+defaultNamespace+in.hint("the configuration"))
	var conditions []string
	for _, condition := range in.webhook.MatchConditions {
		conditions = append(conditions, condition.Name)
	}
	found.addIf(len(conditions) > 0,
		"stricter: the matchConditions of Gatekeeper's webhook are not kept: "+strings.Join(conditions, ", "))
	found.addIf(d.judges(opDelete),
		"weaker: no Policy holds up the garbage collector, or the removal of what a deleted namespace has")
	mayLackLabelled := in.webhook.readsIgnoreLabel() && !in.FromCluster && len(in.webhook.ignored(in.namespaces)) == 0
	found.addIf(mayLackLabelled && in.reachesNamespaces(d),
		"a namespace with the label "+ignoreLabel+" stays exempt only if import is given it"+in.hint("any such Namespace"))
	return found
}

func (in *installation) hint(what string) string {
	if in.FromCluster {
		return ""
	}
	return "; add " + what + " to the inputs, or pass --cluster"
}

// unjudgedNamespaces returns those in which Gatekeeper judged writes by a Constraint, and upfront judges
// nothing. Those that it names outright are left to the warning on its Policy.
func (in *installation) unjudgedNamespaces(d *draft) (names []string) {
	match := guards.WriteMatch(&d.Spec)
	if d.Spec.Mode == v1alpha1.ModeAudit {
		match = d.Spec.Match
		match.ExcludedNamespaces = slices.Concat(match.ExcludedNamespaces, d.Spec.Gatekeeper.Audit.ExcludedNamespaces)
	}
	selector, err := metav1.LabelSelectorAsSelector(guards.NamespaceSelector(match))
	if err != nil || !in.reachesNamespaces(d) {
		return nil
	}
	for _, name := range in.Exempt {
		byPattern := glob.Any(match.Namespaces, name) && !slices.Contains(match.Namespaces, name)
		listed := len(match.Namespaces) == 0 || byPattern
		known := labels.Merge(in.namespaces[name], labels.Set{corev1.LabelMetadataName: name})
		if listed && !glob.Any(match.ExcludedNamespaces, name) && selector.Matches(known) {
			names = append(names, name)
		}
	}
	return names
}

// reachesNamespaces reports whether a Policy may match a Namespace or what lies in one.
func (in *installation) reachesNamespaces(d *draft) bool {
	return d.matches(func(kind schema.GroupKind) bool {
		return kind == contract.NamespaceKind.GroupKind() || (!in.clusterWide[kind] && d.Spec.Match.Scope != "Cluster")
	})
}

// unsynced returns the kinds of a Policy's inventory that Gatekeeper is known not to have had in its own.
func (in *installation) unsynced(d *draft) (names []string) {
	if len(in.synced) == 0 && !in.FromCluster {
		return nil
	}
	for _, kind := range d.Spec.Gatekeeper.Inventory {
		// A template may name a kind in all the groups that it has had.
		if !slices.ContainsFunc(in.synced, func(synced schema.GroupVersionKind) bool { return synced.Kind == kind.Kind }) {
			names = append(names, kind.Kind)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayScale is false for the kinds of Kubernetes that have no subresource scale.
func mayScale(kind schema.GroupKind) bool {
	scalable := []string{discovery.Any, "Deployment", "ReplicaSet", "StatefulSet", "ReplicationController"}
	return slices.Contains(scalable, kind.Kind) || !scheme.Scheme.IsGroupRegistered(kind.Group)
}

func (c *constraint) namesKind(name string) bool {
	return slices.ContainsFunc(c.Spec.Match.Kinds, func(k matchedKinds) bool { return slices.Contains(k.Kinds, name) })
}
