package catalog

import (
	admissionv1 "k8s.io/api/admission/v1"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
)

// Installation is an entry's entry.yaml: what the chart and the server must set up for it.
type Installation struct {
	// PartOf names the entry whose mode it has, unless it is given one of its own.
	PartOf string `json:"partOf"`
	// Reads are the kinds that its Rego reads, each with the fields by which it lists them, if it does.
	Reads []contract.ObjectsNeed `json:"reads"`
	// Changes has, by the name of a matched kind, the fields whose change it judges. By default that is the spec.
	Changes map[string][]fieldpath.Pattern `json:"changes"`
	// OnlyWith has, by the name of a matched kind, the fields of which an object must have one to be judged.
	OnlyWith map[string][]fieldpath.Pattern `json:"onlyWith"`
	// OnlyBeside has, by the name of a matched kind, the watched ones without which its namespace has no fault.
	OnlyBeside map[string][]string `json:"onlyBeside"`
	// Statuses has the names of the matched kinds whose status can bring or end a finding.
	Statuses []string `json:"statuses"`
	// Operations has, by the name of a matched kind, those that it judges. By default they are CREATE and UPDATE.
	Operations map[string][]admissionv1.Operation `json:"operations"`
	// NotAtApply has the names of the matched kinds that only check and the audit judge.
	NotAtApply []string `json:"notAtApply"`
	// NotInAudit has those of which an audit need not hear, since it tells the other side of their relation.
	NotInAudit []string `json:"notInAudit"`
	// Makes has, by "Pod" and "Service", the names of the matched kinds whose operator makes such objects for them.
	Makes map[string][]string `json:"makes"`
	// KeepsNulls has, by the name of a matched kind, the fields in which a key without a value means something.
	KeepsNulls map[string][]fieldpath.Pattern `json:"keepsNulls"`
	// InUse says that the guard on Secrets and ConfigMaps in use has its mode.
	InUse bool `json:"inUse"`
}
