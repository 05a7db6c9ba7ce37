package gatekeeper

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/offline"
)

var (
	webhooksKind = admissionregistrationv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration")
	bindingKind  = admissionregistrationv1.SchemeGroupVersion.WithKind("ValidatingAdmissionPolicyBinding")
)

// installation is what all Constraints share.
type installation struct {
	Options

	// templates are by the kind of their Constraints.
	templates map[string]*template
	synced    []schema.GroupVersionKind
	// excluded has the Config's namespaces by process.
	excluded map[string][]string
	webhook  webhook
	// namespaces has the labels of those among the inputs.
	namespaces  map[string]labels.Set
	clusterWide map[schema.GroupKind]bool
	// bound has the Constraints that a ValidatingAdmissionPolicyBinding enforces.
	bound sets.Set[binding]
}

type binding struct{ policy, constraint string }

func newInstallation(options Options) *installation {
	return &installation{
		Options: options, templates: map[string]*template{}, excluded: map[string][]string{}, webhook: defaultWebhook(),
		namespaces: map[string]labels.Set{}, bound: sets.New[binding](),
	}
}

// read takes in an object that is no Constraint. It returns why one of Gatekeeper's is passed over, or cannot be used.
func (in *installation) read(object *manifest.Object) (warnings []string, _ error) {
	kind := object.GroupVersionKind()
	switch {
	case kind.Group == templatesGroup:
		return nil, in.addTemplate(object)
	case kind.Group == configGroup && object.GetName() != "config":
		return []string{`it is passed over, since Gatekeeper reads only the Config named "config"`}, nil
	case kind.Group == configGroup || kind.Group == syncSetGroup:
		return nil, in.configure(object)
	case unsupported[kind.Group] != "":
		return nil, errors.New(unsupported[kind.Group])
	case kind == contract.NamespaceKind:
		in.namespaces[object.GetName()] = object.GetLabels()
	case kind == webhooksKind:
		return in.webhook.read(object)
	case kind == bindingKind:
		// One that does not decode is none that Gatekeeper has made.
		b, _ := decode[admissionregistrationv1.ValidatingAdmissionPolicyBinding](object)
		if b.Spec.ParamRef != nil {
			in.bound.Insert(binding{b.Spec.PolicyName, b.Spec.ParamRef.Name})
		}
	}
	return nil, nil
}

func (in *installation) addTemplate(object *manifest.Object) error {
	t, err := decode[template](object)
	if err == nil {
		t.object = object
		in.templates[t.Spec.CRD.Spec.Names.Kind] = t
	}
	return err
}

func (in *installation) configure(object *manifest.Object) error {
	settings, err := decode[config](object)
	for _, kind := range slices.Concat(settings.Spec.GVKs, settings.Spec.Sync.SyncOnly) {
		in.synced = append(in.synced, schema.GroupVersionKind(kind))
	}
	for _, entry := range settings.Spec.Match {
		for _, process := range []string{"webhook", "audit", "sync"} {
			if covers(entry.Processes, process) {
				in.excluded[process] = append(in.excluded[process], entry.ExcludedNamespaces...)
			}
		}
	}
	return err
}

// exclude keeps each namespace out of what Gatekeeper kept it out of. The spec must have its inventory.
func (in *installation) exclude(spec *v1alpha1.PolicySpec) {
	webhookSpec := &spec.Gatekeeper.Webhook
	in.webhook.copySelectors(webhookSpec, in.namespaces)
	writes := sets.New(in.excluded["webhook"]...).Insert(webhookSpec.ExcludedNamespaces...)
	audit, own := sets.New(in.excluded["audit"]...), sets.New(spec.Match.ExcludedNamespaces...)
	both := writes.Intersection(audit).Difference(own)
	spec.Match.ExcludedNamespaces = append(spec.Match.ExcludedNamespaces, sets.List(both)...)
	// Unlike sets.List, these give nil for none, which keeps an empty section out of the Policy.
	webhookSpec.ExcludedNamespaces = slices.Sorted(maps.Keys(writes.Difference(audit).Difference(own)))
	spec.Gatekeeper.Audit.ExcludedNamespaces = slices.Sorted(maps.Keys(audit.Difference(writes).Difference(own)))
	if len(spec.Gatekeeper.Inventory) > 0 {
		spec.Gatekeeper.Sync.ExcludedNamespaces = slices.Sorted(maps.Keys(sets.New(in.excluded["sync"]...)))
	}
}

// List returns Gatekeeper's objects in a cluster, and those that say where they are in force.
func List(ctx context.Context, cluster *offline.Connection) (objects []*manifest.Object, _ error) {
	patterns := []schema.GroupVersionKind{contract.NamespaceKind, webhooksKind, bindingKind}
	supported := []string{templatesGroup, constraintsGroup, configGroup, syncSetGroup}
	for _, group := range append(supported, slices.Sorted(maps.Keys(unsupported))...) {
		patterns = append(patterns, schema.GroupVersionKind{Group: group, Version: discovery.Any, Kind: discovery.Any})
	}
	for _, pattern := range patterns {
		served, err := cluster.Kinds.Expand(ctx, pattern)
		if err != nil {
			return nil, fmt.Errorf("discovering %s: %w", pattern.GroupVersion(), err)
		}
		for _, kind := range served {
			found, err := cluster.Objects(ctx, contract.ObjectNeed(kind.GroupVersionKind, "", ""))
			if err != nil {
				return nil, fmt.Errorf("listing the cluster's %s objects: %w", kind.Kind, err)
			}
			for _, item := range found.Items {
				object := &unstructured.Unstructured{Object: item}
				objects = append(objects, manifest.Derived(object, manifest.Place{File: "cluster"}))
			}
		}
	}
	return objects, nil
}
