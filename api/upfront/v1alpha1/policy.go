package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Policy guards any kind, with declarations, with Rego or with both.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=".spec.mode"
// +kubebuilder:printcolumn:name="In force",type=string,JSONPath=".status.conditions[?(@.type==\"InForce\")].status"
// +kubebuilder:printcolumn:name="Violations",type=integer,JSONPath=".status.violations"
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].message"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Policy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PolicySpec `json:"spec"`
	// +kubebuilder:default={observedGeneration:-1}
	Status PolicyStatus `json:"status,omitzero,omitempty"`
}

// PolicyList is a list of Policy.
//
// +kubebuilder:object:root=true
type PolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Policy `json:"items"`
}

// PolicySpec says what is judged, and how.
type PolicySpec struct {
	// +kubebuilder:default=enforce
	Mode Mode `json:"mode,omitempty"`
	// FailurePolicy is what becomes of a write that an enforced Policy matches while upfront is down:
	// Fail, the default, refuses it, and Ignore admits it. Rego that fails refuses under both.
	FailurePolicy FailurePolicy `json:"failurePolicy,omitempty"`
	Match         Match         `json:"match"`
	// References are the fields that name other objects.
	// +kubebuilder:validation:MaxItems=1000
	References []Reference `json:"references,omitempty"`
	// Documents are the fields that embed config, or an expression such as a schedule.
	// +kubebuilder:validation:MaxItems=1000
	Documents []Document `json:"documents,omitempty"`
	// Pods are the fields that hold a pod's spec.
	// +kubebuilder:validation:MaxItems=1000
	Pods []Pod `json:"pods,omitempty"`
	// Selectors are the fields that select other objects by their labels.
	// +kubebuilder:validation:MaxItems=1000
	Selectors []Selector `json:"selectors,omitempty"`
	// Modules maps file names to Rego. One package has the rules, and all tests must pass.
	Modules map[string]string `json:"modules,omitempty"`
	// Gatekeeper says that the modules are those of a ConstraintTemplate, and are run as Gatekeeper would.
	Gatekeeper *Gatekeeper `json:"gatekeeper,omitempty"`
	// Parameters reach the Rego as input.parameters.
	// +kubebuilder:pruning:PreserveUnknownFields
	Parameters *runtime.RawExtension `json:"parameters,omitempty"`
	// ParametersSchema is written as in a CRD. The parameters must fit it, and get its defaults.
	// +kubebuilder:pruning:PreserveUnknownFields
	ParametersSchema *runtime.RawExtension `json:"parametersSchema,omitempty"`
}

// Mode is enforce to set defaults and refuse, warn to only warn, or audit to only report.
//
// +kubebuilder:validation:Enum=enforce;warn;audit
type Mode string

// The modes.
const (
	ModeEnforce Mode = "enforce"
	ModeWarn    Mode = "warn"
	ModeAudit   Mode = "audit"
)

// FailurePolicy means what it does for a webhook.
//
// +kubebuilder:validation:Enum=Fail;Ignore
type FailurePolicy string

// The failure policies.
const (
	FailurePolicyFail   FailurePolicy = "Fail"
	FailurePolicyIgnore FailurePolicy = "Ignore"
)

// Match selects objects. Those in kube-system and in upfront's namespace never match.
type Match struct {
	// +kubebuilder:validation:MinItems=1
	Kinds []Kind `json:"kinds"`
	// Namespaces lists the namespaces to match; all if empty. In these lists * stands for any text.
	Namespaces []string `json:"namespaces,omitempty"`
	// ExcludedNamespaces are never matched.
	ExcludedNamespaces []string `json:"excludedNamespaces,omitempty"`
	// NamespaceSelector narrows them by their labels.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Names lists the objects to match; all if empty.
	Names []string `json:"names,omitempty"`
	// ObjectSelector narrows them by their labels. On an update, either version may match.
	ObjectSelector *metav1.LabelSelector `json:"objectSelector,omitempty"`
	// Scope keeps only the objects that have a namespace, or only the others.
	// +kubebuilder:validation:Enum=Namespaced;Cluster
	Scope string `json:"scope,omitempty"`
	// Operations are CREATE and UPDATE by default.
	// +kubebuilder:validation:items:Enum=CREATE;UPDATE;DELETE
	Operations []string `json:"operations,omitempty"`
}

// Kind is a kind in one version. The API server converts objects of other versions to it.
// The kind may be * for all of the group, and the version * for the preferred one.
type Kind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// PolicyStatus says whether the policy works.
type PolicyStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Violations is how many faults the audit has found in stored objects.
	// It is absent until the audit has been through them.
	Violations *int `json:"violations,omitempty"`
	// Conditions are InForce, and Ready if besides every kind is served and every read is granted.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
