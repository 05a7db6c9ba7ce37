package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PolicyException turns some rules' refusals of some objects into warnings, for a time.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Rules",type=string,JSONPath=".spec.rules"
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=".spec.expires"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".spec.reason"
type PolicyException struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PolicyExceptionSpec `json:"spec"`
}

// PolicyExceptionList is a list of PolicyException.
//
// +kubebuilder:object:root=true
type PolicyExceptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PolicyException `json:"items"`
}

// PolicyExceptionSpec says what is waived, why and until when.
type PolicyExceptionSpec struct {
	// Rules are IDs as findings show them: "port-clash", or "POLICY/RULE" for a Policy's.
	// Here and in Objects, * stands for any text without a slash.
	// +kubebuilder:validation:MinItems=1
	Rules []string `json:"rules"`
	// +kubebuilder:validation:MinItems=1
	Objects []Objects `json:"objects"`
	// Reason is shown with each waived finding.
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`
	// Expires is a time such as 2030-01-31T00:00:00Z.
	Expires metav1.Time `json:"expires"`
}

// Objects selects objects of one kind.
type Objects struct {
	// Kind is a kind's name, such as Certificate, or with its group Certificate.cert-manager.io.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
	// Namespace is any if empty.
	Namespace string `json:"namespace,omitempty"`
	// Name is any if empty.
	Name string `json:"name,omitempty"`
}
