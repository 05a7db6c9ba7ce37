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

// inventoryOf returns the kinds that a Policy's template reads. Where its Rego computes a kind, the template's
// annotation and Gatekeeper's own list of synced kinds say which there are.
func inventoryOf(spec *v1alpha1.PolicySpec, t *template, synced []schema.GroupVersionKind) (inventory []v1alpha1.Kind, _ error) {
	reads := inventoryReads(spec)
	if len(reads) == 0 {
		return nil, nil
	}
	required, err := t.requiredKinds()
	if err != nil {
		return nil, err
	}
	// A cluster has each object in all versions, so one list is enough where the Rego names none.
	versions := map[schema.GroupKind]string{}
	for _, read := range reads {
		if read.Version != discovery.Any && read.Kind != discovery.Any {
			inventory = append(inventory, v1alpha1.Kind{APIVersion: read.GroupVersion().String(), Kind: read.Kind})
			continue
		}
		kinds := fitting(read, slices.Concat(required, synced))
		if len(kinds) == 0 {
			return nil, errors.New("its template computes which kinds it reads in data.inventory; add Gatekeeper's Config or SyncSet to the inputs")
		}
		for _, kind := range kinds {
			if known := versions[kind.GroupKind()]; known == "" || version.CompareKubeAwareVersionStrings(kind.Version, known) > 0 {
				versions[kind.GroupKind()] = kind.Version
			}
		}
	}
	for kind, newest := range versions {
		inventory = append(inventory, v1alpha1.Kind{APIVersion: kind.WithVersion(newest).GroupVersion().String(), Kind: kind.Kind})
	}
	slices.SortFunc(inventory, func(a, b v1alpha1.Kind) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return slices.Compact(inventory), nil
}

// inventoryReads is empty for Rego that does not compile. Admission then says why.
func inventoryReads(spec *v1alpha1.PolicySpec) []schema.GroupVersionKind {
	if slices.ContainsFunc(slices.Collect(maps.Values(spec.Modules)), func(text string) bool { return strings.Contains(text, "inventory") }) {
		if compiled, err := engine.CompileTemplate(rules.Source(spec, "")); err == nil {
			return compiled.Inventory
		}
	}
	return nil
}

// fitting returns the kinds that a read may come to.
func fitting(read schema.GroupVersionKind, declared []schema.GroupVersionKind) []schema.GroupVersionKind {
	misfits := func(kind schema.GroupVersionKind) bool { return !discovery.Fits(read, kind) }
	if declared = slices.DeleteFunc(declared, misfits); len(declared) == 0 && read.Kind != discovery.Any {
		return slices.DeleteFunc(slices.Collect(maps.Keys(scheme.Scheme.AllKnownTypes())), misfits)
	}
	return declared
}

// requiredKinds reads the annotation, which is JSON within quotation marks.
func (t *template) requiredKinds() (kinds []schema.GroupVersionKind, _ error) {
	var requirements [][]struct{ Groups, Versions, Kinds []string }
	if text := strings.Trim(t.Annotations[syncAnnotation], "\" \n"); text != "" {
		if err := json.Unmarshal([]byte(text), &requirements); err != nil { //nolint:musttag // Its keys differ from these only in case.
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
