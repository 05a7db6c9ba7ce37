package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The reasons for which an object gets no verdict. Each follows a number in the summary.
const (
	beingDeleted   = "being deleted"
	inExempt       = "in an exempt namespace"
	inOff          = "in a namespace labelled " + guards.CatalogLabel + "=" + guards.ModeOff
	inUnreadable   = "in a namespace whose labels you may not read"
	madeOfTemplate = "made of an owner's template"
	unmatched      = "that no policy matches"
)

// whyUnmatched returns the reason for an object that none of its kind's guards selects, and whose namespace says nothing.
func whyUnmatched(object *unstructured.Unstructured, applying []*pipeline.Guard, labelsKnown bool) string {
	switch {
	case slices.ContainsFunc(applying, func(g *pipeline.Guard) bool { return g.Match.Skips(owners.MakerOf(object)) }):
		return madeOfTemplate
	case !labelsKnown:
		return inUnreadable
	}
	return unmatched
}

// exclusion returns inExempt or inOff if a namespace keeps some of guards away, and otherwise "".
func (r *run) exclusion(ctx context.Context, namespace string, applying []*pipeline.Guard) (string, error) {
	if namespace == "" || !slices.ContainsFunc(applying, func(g *pipeline.Guard) bool { return g.Origin != pipeline.BuiltIn }) {
		return "", nil
	}
	if slices.Contains(r.Policies.Settings.Exempt(), namespace) {
		return inExempt, nil
	}
	if !slices.ContainsFunc(applying, func(g *pipeline.Guard) bool { return g.Origin == pipeline.Catalog }) {
		return "", nil
	}
	found, err := r.source.Objects(ctx, contract.ObjectNeed(corev1.SchemeGroupVersion.WithKind("Namespace"), "", namespace))
	if err != nil || found == nil || len(found.Items) == 0 {
		return "", err
	}
	if (&unstructured.Unstructured{Object: found.Items[0]}).GetLabels()[guards.CatalogLabel] == guards.ModeOff {
		return inOff, nil
	}
	return "", nil
}

// noteExclusions names the namespaces, since another guard may have judged and admitted every object in them.
func (r *run) noteExclusions() {
	for _, exclusion := range [][2]string{
		{inExempt, "policies and the catalog passed over the exempt namespaces"},
		{inOff, "the catalog passed over the namespaces labelled " + guards.CatalogLabel + "=" + guards.ModeOff},
	} {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(r.exclusions)), func(name string) bool { return r.exclusions[name] != exclusion[0] })
		if len(names) > 0 {
			r.result.Notes = append(r.result.Notes, fmt.Sprintf("upfront: %s: %s", exclusion[1], strings.Join(names, ", ")))
		}
	}
}
