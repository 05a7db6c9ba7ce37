package persistence

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/edge/v1alpha1"
	"upfront.dev/upfront/controllers"
)

const requestAnnotation = "reconcile.fluxcd.io/requestedAt"

// The reasons that the shared loop does not give.
const (
	reasonApplySuccess           = "ApplySuccess"
	reasonForeignInstances       = "ForeignInstances"
	reasonInvalidLabel           = "InvalidLabel"
	reasonNameSubstitutionFailed = "NameSubstitutionFailed"
	reasonSelectionCycle         = "SelectionCycle"
	reasonUnableToDeleteSS       = "UnableToDeleteSS"
	reasonUnableToGetNode        = "UnableToGetNode"
	reasonUnableToGetPVC         = "UnableToGetPVC"
	reasonUpdateNodeLabelFailed  = "UpdateNodeLabelFailed"
)

func status(p *persistence, outcome controllers.Outcome) controllers.Readiness {
	p.Status.Inventory = inventory(p.Status.Inventory, outcome)
	if requested, ok := p.Annotations[requestAnnotation]; ok {
		p.Status.LastHandledReconcileAt = requested
	}
	applied := outcome.State == controllers.Applied
	return controllers.Readiness{Ready: applied, Reason: reasonApplySuccess, Message: "successfully applied"}
}

// inventory lists an instance until it is deleted, or is kept only because it is retained.
func inventory(before v1alpha1.Inventory, outcome controllers.Outcome) v1alpha1.Inventory {
	listed := sets.New(before.Entries...)
	unwanted := sets.New[v1alpha1.InventoryEntry]()
	for _, instance := range outcome.Unwanted {
		unwanted.Insert(entryOf(instance))
	}
	// A pass that stops before pruning does not learn what is unwanted.
	complete := outcome.State == controllers.Applied && !outcome.Deleting
	var after v1alpha1.Inventory
	for _, instance := range outcome.Children {
		entry := entryOf(instance)
		if !retained(instance) || (!unwanted.Has(entry) && (complete || listed.Has(entry))) {
			after.Entries = append(after.Entries, entry)
		}
	}
	slices.SortFunc(after.Entries, func(a, b v1alpha1.InventoryEntry) int { return strings.Compare(a.ID, b.ID) })
	return after
}

func entryOf(instance client.Object) v1alpha1.InventoryEntry {
	id := instance.GetNamespace() + "_" + instance.GetName() + "_apps_StatefulSet"
	return v1alpha1.InventoryEntry{ID: id, Version: "v1"}
}

// reason tells the failure to delete the instance of a node that is no longer selected from other pruning.
func reason(p *persistence, outcome controllers.Outcome) string {
	deselected := func(instance client.Object) bool {
		name, node := instance.GetName(), nodeOf(instance)
		return !retained(instance) && (name == hashedName(baseOf(p), node) || name == plainName(baseOf(p), node))
	}
	switch {
	case outcome.Reason == controllers.ReasonPruneFailed && slices.ContainsFunc(outcome.Unwanted, deselected):
		return reasonUnableToDeleteSS
	case outcome.Reason == controllers.ReasonAddFinalizerFailed, outcome.Reason == controllers.ReasonResubmitFailed:
		return controllers.ReasonReconcileFailed
	}
	return outcome.Reason
}
