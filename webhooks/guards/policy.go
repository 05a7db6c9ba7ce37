package guards

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/guards/gatekeeper"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/workloads"
)

// Settings are the admin's limits on all policies.
type Settings struct {
	// Kinds are the built-in kinds, converged or not.
	Kinds []Builtin
	// Namespace is upfront's own.
	Namespace string
	// ExemptNamespaces are left alone, like kube-system and upfront's own.
	ExemptNamespaces []string
	// ClusterKinds are the cluster-scoped kinds of Kubernetes that may be matched, as Kind.group.
	ClusterKinds []string
	// ConstraintsMatchAll lets Gatekeeper's Constraints match the others too, where no cluster is at stake.
	ConstraintsMatchAll bool
	Catalog             CatalogSettings
	// Print keeps the calls of print() in Policies.
	Print bool
}

// Exempt returns all the namespaces in which no Policy matches.
func (s Settings) Exempt() []string {
	return append([]string{metav1.NamespaceSystem, s.Namespace}, s.ExemptNamespaces...)
}

// Policy is a stored Policy.
type Policy struct {
	Object *v1alpha1.Policy
	// Faults keep it out of force. So does Undecided, which says why it could not be judged.
	Faults    finding.List
	Undecided error

	// Rego is nil if it has only declarations.
	Rego *engine.Policy
	// template takes its place for one of Gatekeeper's.
	template pipeline.Rules
	Declared *declared.Declarations
	Writers  []facts.Writer
	// Reads are those that its text spells out. Name is "*" for a read by any name.
	Reads          []contract.ObjectsNeed
	requesterRules []string

	// Guards has one guard for each kind that it judges, if the policy is in force. Those that follow from
	// them come last, and are for admission only. Unmatched has the wildcards that stand for no kind.
	Guards    []*pipeline.Guard
	Unmatched []schema.GroupVersionKind
}

// InForce reports whether the policy judges objects.
func (p *Policy) InForce() bool { return len(p.Faults) == 0 && p.Undecided == nil }

func (p *Policy) hasRules(guard *pipeline.Guard) bool {
	kind := guard.Match.Kind
	if guard.Match.PodTemplate {
		kind = workloads.PodKind
	} else if guard.Match.AdmissionOnly {
		return true
	}
	return p.template != nil || p.Declared.Judges(kind) || (p.Rego != nil && p.Rego.HasRules())
}

// Mentions reports whether the policy's Rego or parameters have a word.
func (p *Policy) Mentions(word string) bool {
	texts := slices.Collect(maps.Values(p.Object.Spec.Modules))
	if parameters := p.Object.Spec.Parameters; parameters != nil {
		texts = append(texts, string(parameters.Raw))
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
}

// compilePolicy gives a Policy all but its guards. Its Rego cannot see or change another's.
func (p *programs) compilePolicy(object *v1alpha1.Policy) Policy {
	policy := Policy{Object: object}
	spec := &object.Spec
	policy.Declared, policy.Faults = declared.Compile(spec)
	if len(policy.Faults) == 0 {
		policy.Writers, policy.Reads = policy.Declared.Writers(), policy.Declared.Reads()
	}
	if len(spec.Modules) == 0 {
		if len(declared.Folders(spec)) == 0 {
			policy.Faults = finding.List{finding.NewError(finding.RuleSchema, fieldpath.New("spec", "modules"),
				"is required where nothing is declared", "add modules, or a declaration such as references")}
		}
		return policy
	}
	parameters, faults := parametersOf(spec)
	compiled, err := p.compile(object)
	if err == nil && compiled.template != nil {
		policy.template, err = gatekeeper.Rules(compiled.template, spec.Gatekeeper, parameters)
		policy.Reads = append(policy.Reads, gatekeeper.Reads(spec.Gatekeeper)...)
	} else if err == nil {
		policy.Rego, err = engine.Bind(compiled.rego, parameters)
	}
	policy.Faults = append(policy.Faults, faults...)
	if err != nil {
		policy.Faults = append(policy.Faults, compileFaults(err)...)
		return policy
	}
	policy.Reads = append(policy.Reads, compiled.reads...)
	policy.requesterRules = compiled.requesterRules
	return policy
}

// parametersOf returns a Policy's parameters with their defaults, and where they do not fit their schema.
func parametersOf(spec *v1alpha1.PolicySpec) (parameters map[string]any, faults finding.List) {
	fault := func(rule, field, message, hint string) finding.List {
		return finding.List{finding.NewError(rule, fieldpath.New("spec", field), message, hint)}
	}
	if raw := spec.Parameters; raw != nil && len(raw.Raw) > 0 && kjson.Unmarshal(raw.Raw, &parameters) != nil {
		return nil, fault(finding.RulePolicyCompile, "parameters", "must be an object", "give each parameter a name")
	}
	if spec.ParametersSchema == nil {
		return parameters, nil
	}
	described, err := crdschema.ForDocument(spec.ParametersSchema.Raw)
	if err != nil {
		return nil, fault(finding.RulePolicyParameters, "parametersSchema", err.Error(), "write it as in a CRD")
	}
	if parameters == nil {
		parameters = map[string]any{}
	}
	described.Default(parameters)
	for _, f := range described.CheckDocument(parameters) {
		f.Rule, f.Path = finding.RulePolicyParameters, slices.Concat(fieldpath.New("spec", "parameters"), f.Path)
		faults = append(faults, f)
	}
	return parameters, faults
}
