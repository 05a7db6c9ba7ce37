package gatekeeper

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/engine"
	rules "upfront.dev/upfront/webhooks/guards/gatekeeper"
)

const syncAnnotation = "metadata.gatekeeper.sh/requires-sync-data"

// inventoryKinds returns the kinds that a Policy's template reads. Where its Rego computes a kind, the template's
// annotation and Gatekeeper's own list of synced kinds say which there are.
func inventoryKinds(spec *v1alpha1.PolicySpec, t *template, synced []schema.GroupVersionKind) ([]v1alpha1.Kind, error) {
	reads := inventoryReads(spec)
	if len(reads) == 0 {
		return nil, nil
	}
	required, err := t.requiredKinds()
	if err != nil {
		return nil, err
	}
	var inventory []v1alpha1.Kind
	// A cluster has each object in all versions, so one list is enough where the Rego names none.
	versions := map[schema.GroupKind]string{}
	for _, read := range reads {
		if read.Version != discovery.Any && read.Kind != discovery.Any {
			inventory = append(inventory, fromGVK(read))
			continue
		}
		kinds := matchingKinds(read, slices.Concat(required, synced))
		if len(kinds) == 0 {
			return nil, errors.New("its template computes which kinds it reads in data.inventory; " +
				"add Gatekeeper's Config or SyncSet to the inputs")
		}
		for _, kind := range kinds {
			known := versions[kind.GroupKind()]
			if known == "" || version.CompareKubeAwareVersionStrings(kind.Version, known) > 0 {
				versions[kind.GroupKind()] = kind.Version
			}
		}
	}
	for kind, newest := range versions {
		inventory = append(inventory, fromGVK(kind.WithVersion(newest)))
	}
	slices.SortFunc(inventory, func(a, b v1alpha1.Kind) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return slices.Compact(inventory), nil
}

// inventoryReads is empty for Rego that does not compile. Admission then says why.
func inventoryReads(spec *v1alpha1.PolicySpec) []schema.GroupVersionKind {
	namesInventory := func(text string) bool { return strings.Contains(text, "inventory") }
	if slices.ContainsFunc(slices.Collect(maps.Values(spec.Modules)), namesInventory) {
		if compiled, err := engine.CompileTemplate(rules.Source(spec, "")); err == nil {
			return compiled.Inventory
		}
	}
	return nil
}

// matchingKinds returns the kinds that a read may come to.
func matchingKinds(read schema.GroupVersionKind, declared []schema.GroupVersionKind) []schema.GroupVersionKind {
	differs := func(kind schema.GroupVersionKind) bool { return !discovery.Fits(read, kind) }
	declared = slices.DeleteFunc(declared, differs)
	if len(declared) == 0 && read.Kind != discovery.Any {
		return slices.DeleteFunc(slices.Collect(maps.Keys(scheme.Scheme.AllKnownTypes())), differs)
	}
	return declared
}

// requiredKinds reads the annotation, which is JSON within quotation marks.
func (t *template) requiredKinds() (kinds []schema.GroupVersionKind, _ error) {
	var requirements [][]struct{ Groups, Versions, Kinds []string }
	if text := strings.Trim(t.Annotations[syncAnnotation], "\" \n"); text != "" {
		// Its keys differ from these fields only in case.
		if err := json.Unmarshal([]byte(text), &requirements); err != nil {
			return nil, fmt.Errorf("its template's annotation %s: %w", syncAnnotation, err)
		}
	}
	for _, choice := range slices.Concat(requirements...) {
		for _, group := range choice.Groups {
			for _, served := range choice.Versions {
				for _, kind := range choice.Kinds {
					kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: served, Kind: kind})
				}
			}
		}
	}
	return kinds, nil
}
