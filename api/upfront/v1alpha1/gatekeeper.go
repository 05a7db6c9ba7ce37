package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Gatekeeper describes a ConstraintTemplate. Its Rego is the module template.rego, and its libs are the other modules.
type Gatekeeper struct {
	// Kind is that of its Constraints.
	Kind string `json:"kind"`
	// RegoVersion is v0 by default.
	// +kubebuilder:validation:Enum=v0;v1
	RegoVersion string `json:"regoVersion,omitempty"`
	// Inventory lists the kinds whose objects are in data.inventory.
	// +kubebuilder:validation:MaxItems=100
	Inventory []Kind `json:"inventory,omitempty"`
	// Webhook narrows the match for writes. The audit still judges what it leaves out.
	Webhook GatekeeperWebhook `json:"webhook,omitzero,omitempty"`
	// Audit narrows the match for stored objects.
	Audit GatekeeperAudit `json:"audit,omitzero,omitempty"`
	// Sync narrows data.inventory.
	Sync GatekeeperSync `json:"sync,omitzero,omitempty"`
}

// GatekeeperWebhook is what a write must fit besides the match. Its fields mean what they do there.
type GatekeeperWebhook struct {
	ExcludedNamespaces []string              `json:"excludedNamespaces,omitempty"`
	NamespaceSelector  *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	ObjectSelector     *metav1.LabelSelector `json:"objectSelector,omitempty"`
	// +kubebuilder:validation:Enum=Namespaced;Cluster
	Scope string `json:"scope,omitempty"`
}

// GatekeeperAudit is what the audit leaves out.
type GatekeeperAudit struct {
	// ExcludedNamespaces are not audited. In this list * stands for any text.
	ExcludedNamespaces []string `json:"excludedNamespaces,omitempty"`
	// Disabled leaves out all objects, unless the mode is audit.
	Disabled bool `json:"disabled,omitempty"`
}

// GatekeeperSync is what data.inventory leaves out.
type GatekeeperSync struct {
	// ExcludedNamespaces are left out with their objects. In this list * stands for any text.
	ExcludedNamespaces []string `json:"excludedNamespaces,omitempty"`
}
