package discovery

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Any stands for every group, for every kind of a group, or for the preferred version of each.
const Any = "*"

// Kind is one that is served.
type Kind struct {
	schema.GroupVersionKind

	Namespaced bool
}

// Expand returns the stored kinds that pattern stands for. With an error it returns those last known.
func (c *Cache) Expand(ctx context.Context, pattern schema.GroupVersionKind) (kinds []Kind, err error) {
	if pattern.Group == Any {
		return c.expandGroups(ctx, pattern.Kind)
	}
	versions := []string{pattern.Version}
	if pattern.Version == Any {
		var group entry
		group, err = c.entry(ctx, schema.GroupVersion{Group: pattern.Group})
		versions = group.versions
	}
	for _, version := range versions {
		known, versionErr := c.entry(ctx, schema.GroupVersion{Group: pattern.Group, Version: version})
		err = errors.Join(err, versionErr)
		for _, name := range slices.Sorted(maps.Keys(known.resources)) {
			seen := slices.ContainsFunc(kinds, func(k Kind) bool { return k.Kind == name })
			resource := known.resources[name]
			if !seen && resource.Watchable && (pattern.Kind == Any || pattern.Kind == name) {
				kinds = append(kinds, Kind{resource.GroupVersion().WithKind(name), resource.Namespaced})
			}
		}
	}
	return kinds, err
}

func (c *Cache) expandGroups(ctx context.Context, kind string) ([]Kind, error) {
	all, listErr := c.entry(ctx, schema.GroupVersion{Group: Any})
	kinds, err := c.Expand(ctx, schema.GroupVersionKind{Version: "v1", Kind: kind})
	for _, group := range all.groups {
		more, groupErr := c.Expand(ctx, schema.GroupVersionKind{Group: group, Version: Any, Kind: kind})
		kinds = append(kinds, more...)
		err = errors.Join(err, groupErr)
	}
	return kinds, errors.Join(listErr, err)
}

// Fits reports whether a pattern stands for a kind, in whichever version.
func Fits(pattern, kind schema.GroupVersionKind) bool {
	fits := func(part, name string) bool { return part == Any || part == name }
	return fits(pattern.Group, kind.Group) && fits(pattern.Version, kind.Version) && fits(pattern.Kind, kind.Kind)
}

// KindOf returns the kind of a served resource.
func (c *Cache) KindOf(ctx context.Context, resource schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	known, err := c.entry(ctx, resource.GroupVersion())
	for kind, served := range known.resources {
		if served.GroupVersionResource == resource {
			return resource.GroupVersion().WithKind(kind), nil
		}
	}
	return schema.GroupVersionKind{}, errors.Join(fmt.Errorf("the cluster does not serve %v", resource), err)
}

// plurals has the endings that controller-gen treats otherwise than Kubernetes' own guess. The first match counts.
// controller-gen's inflector is not used, since starting it would add a fifth to the time of checking a small file.
var plurals = []struct {
	ending      *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`([aeiou]y)$`), "${1}s"},
	{regexp.MustCompile(`index$`), "indices"},
	{regexp.MustCompile(`sis$`), "ses"},
	{regexp.MustCompile(`(x|z|ch|sh|ss|us|alias)$`), "${1}es"},
	// Such a name is a plural already, as Settings is.
	{regexp.MustCompile(`s$`), "s"},
}

// GuessResource is for where no cluster can be asked. It gives a kind's English plural, as nearly all CRDs do.
func GuessResource(kind schema.GroupKind) schema.GroupResource {
	if kind.Kind == Any {
		return schema.GroupResource{Group: kind.Group, Resource: Any}
	}
	name := strings.ToLower(kind.Kind)
	for _, plural := range plurals {
		if plural.ending.MatchString(name) {
			resource := plural.ending.ReplaceAllString(name, plural.replacement)
			return schema.GroupResource{Group: kind.Group, Resource: resource}
		}
	}
	guess, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return guess.GroupResource()
}
