package gatekeeper

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
)

const wildcardWarning = "its wildcard leaves out Secrets, Leases, reviews, admission configuration, " +
	"upfront's own kinds, subresources such as evictions, " +
	"and Kubernetes' cluster-scoped kinds unless the chart's policies.clusterKinds has them"

// convert leaves the operations open.
func (m *match) convert() (converted v1alpha1.Match, warnings []string, _ error) {
	if m.Source == "Generated" {
		return converted, nil, errors.New("it matches only generated objects, and expansion is not supported")
	}
	converted = v1alpha1.Match{
		Namespaces: m.Namespaces, ExcludedNamespaces: m.ExcludedNamespaces,
		NamespaceSelector: m.NamespaceSelector, ObjectSelector: m.LabelSelector,
	}
	if m.Name != "" {
		converted.Names = []string{m.Name}
	}
	if m.Scope != discovery.Any {
		converted.Scope = m.Scope
	}
	if len(m.Kinds) == 0 {
		m.Kinds = []matchedKinds{{}}
	}
	for _, entry := range m.Kinds {
		for _, kind := range entry.groupKinds() {
			if written := anyVersionOf(kind); !slices.Contains(converted.Kinds, written) {
				converted.Kinds = append(converted.Kinds, written)
			}
			if kind.Kind == discovery.Any && mayBeNative(kind.Group) {
				warnings = []string{wildcardWarning}
			}
		}
	}
	return converted, warnings, nil
}

// groupKinds pairs each group with each kind, apart from pairs that cannot be meant, such as Pods of the group apps.
func (k matchedKinds) groupKinds() (pairs []schema.GroupKind) {
	groups := orAny(k.APIGroups)
	for _, kind := range orAny(k.Kinds) {
		known := kubernetesGroups()[kind]
		for _, group := range groups {
			if !scheme.Scheme.IsGroupRegistered(group) || known.Has(group) || !known.HasAny(groups...) {
				pairs = append(pairs, schema.GroupKind{Group: group, Kind: kind})
			}
		}
		if groups[0] == discovery.Any {
			// Named outright, a kind that upfront may not match is refused, and not left out.
			for _, group := range sets.List(known) {
				pairs = append(pairs, schema.GroupKind{Group: group, Kind: kind})
			}
		}
	}
	return pairs
}

func orAny(names []string) []string {
	if len(names) == 0 || slices.Contains(names, discovery.Any) {
		return []string{discovery.Any}
	}
	return names
}

// kubernetesGroups has, by kind, the groups in which Kubernetes has or had it.
var kubernetesGroups = sync.OnceValue(func() map[string]sets.Set[string] {
	groups := map[string]sets.Set[string]{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		groups[kind.Kind] = groups[kind.Kind].Union(sets.New(kind.Group))
	}
	return groups
})

func mayBeNative(group string) bool {
	return group == discovery.Any || scheme.Scheme.IsGroupRegistered(group)
}

func toGVK(k v1alpha1.Kind) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(k.APIVersion, k.Kind)
}

func fromGVK(kind schema.GroupVersionKind) v1alpha1.Kind {
	return v1alpha1.Kind{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

func anyVersionOf(kind schema.GroupKind) v1alpha1.Kind {
	if kind.Group == "" {
		return v1alpha1.Kind{APIVersion: "v1", Kind: kind.Kind}
	}
	return v1alpha1.Kind{APIVersion: kind.Group + "/" + discovery.Any, Kind: kind.Kind}
}

var (
	// neverStored are the bodies of requests on subresources.
	neverStored = strings.Fields(`Binding Eviction TokenRequest Scale
		PodAttachOptions PodExecOptions PodPortForwardOptions PodProxyOptions NodeProxyOptions ServiceProxyOptions`)
	wellFormed = regexp.MustCompile(`^(v1|(\*|[a-z0-9][-a-z0-9.]*)/\*) (\*|[A-Z][A-Za-z0-9]*)$`)
)

// matchable leaves out, and names, the kinds that no request would bring to a Policy.
func matchable(kinds []v1alpha1.Kind) (kept []v1alpha1.Kind, dropped []string) {
	for _, kind := range kinds {
		switch {
		case !wellFormed.MatchString(kind.APIVersion + " " + kind.Kind):
			group := strings.TrimSuffix(kind.APIVersion, "/*")
			dropped = append(dropped, fmt.Sprintf("%q of the group %q can be no kind, and is not matched", kind.Kind, group))
		case slices.Contains(neverStored, kind.Kind) && mayBeNative(toGVK(kind).Group):
			dropped = append(dropped, fmt.Sprintf("upfront never matches %s, which belongs to a subresource", kind.Kind))
		default:
			kept = append(kept, kind)
		}
	}
	return kept, slices.Compact(dropped)
}
