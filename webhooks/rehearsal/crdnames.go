package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
)

type crd = apiextensionsv1.CustomResourceDefinition

// apiName is a name that only one CRD of a group can have. Kinds and resources are named apart.
type apiName struct{ group, class, name string }

// takenCRDNames finds the names that a CRD newly asks for and another has.
// The API server stores such a CRD, and only later says that it will not serve it.
func (r *rehearsal) takenCRDNames(ctx context.Context) (finding.List, error) {
	groups := sets.New[string]()
	for _, c := range r.After {
		for name := range r.newAPINames(c) {
			groups.Insert(name.group)
		}
	}
	if groups.Len() == 0 {
		return nil, nil
	}
	stored, err := r.readCRDs(ctx, groups)
	return r.judgeCRDNames(stored), err
}

// readCRDs reads only the CRDs of groups, since all of a cluster's may take hundreds of megabytes.
func (r *rehearsal) readCRDs(ctx context.Context, groups sets.Set[string]) ([]*crd, error) {
	all, err := r.listMetadata(ctx, discovery.CRDKind)
	if err != nil {
		return nil, err
	}
	var names []string
	for i := range all {
		if _, group, _ := strings.Cut(all[i].Name, "."); groups.Has(group) {
			names = append(names, all[i].Name)
		}
	}
	return parallel.Map(ctx, names, func(ctx context.Context, name string) (*crd, error) {
		stored := &crd{}
		if err := r.client.Get(ctx, client.ObjectKey{Name: name}, stored); client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading %s %q: %w", discovery.CRDKind.Kind, name, err)
		}
		stored.Spec.Versions = nil
		return stored, nil
	})
}

func (p Plan) judgeCRDNames(stored []*crd) finding.List {
	holders := map[apiName]string{}
	leftAlone := sets.New[string]()
	for _, live := range stored {
		i := slices.IndexFunc(p.After, func(c child.Child) bool { return sameObject(c.Object, live) })
		if live.DeletionTimestamp != nil || (i >= 0 && p.Owner.Ownership(p.After[i], live) != child.Foreign) {
			// Its names will be free, or will be those of the plan.
			continue
		}
		leftAlone.Insert(live.Name)
		held := live.Status.AcceptedNames
		if apihelpers.FindCRDCondition(live, apiextensionsv1.NamesAccepted) == nil {
			// It has only just been created.
			held = live.Spec.Names
		}
		for name := range apiNames(live.Spec.Group, held) {
			holders[name] = live.Name
		}
	}
	var findings finding.List
	for _, c := range p.After {
		for name := range p.newAPINames(c) {
			if holder, taken := holders[name]; taken && !leftAlone.Has(c.Object.GetName()) {
				findings = append(findings, finding.Finding{
					Rule: finding.RuleNameTaken, Severity: finding.Error, Path: p.origin(c, nil), Hint: "choose another name or group",
					Message: fmt.Sprintf("%s %q would not be served: %q has the %s name %q",
						discovery.CRDKind.Kind, c.Object.GetName(), holder, name.class, name.name),
				})
			}
		}
	}
	return findings
}

// newAPINames returns the names that c, if it is a CRD, did not ask for before.
func (p Plan) newAPINames(c child.Child) sets.Set[apiName] {
	requested := func(object client.Object) sets.Set[apiName] {
		definition, isCRD := object.(*crd)
		if !isCRD {
			return nil
		}
		spec := apiextensionsv1.CustomResourceDefinitionSpec{Names: definition.Spec.Names}
		apiextensionsv1.SetDefaults_CustomResourceDefinitionSpec(&spec)
		return apiNames(definition.Spec.Group, spec.Names)
	}
	names := requested(c.Object)
	if names.Len() == 0 {
		return nil
	}
	return names.Difference(requested(p.before(c).Object))
}

func apiNames(group string, names apiextensionsv1.CustomResourceDefinitionNames) sets.Set[apiName] {
	all := sets.New[apiName]()
	for class, members := range map[string][]string{
		"resource": append([]string{names.Plural, names.Singular}, names.ShortNames...),
		"kind":     {names.Kind, names.ListKind},
	} {
		for _, name := range members {
			if name != "" {
				all.Insert(apiName{group, class, name})
			}
		}
	}
	return all
}
