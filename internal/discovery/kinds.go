package discovery

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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
