package guards

import (
	"crypto/sha256"
	"fmt"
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
	"upfront.dev/upfront/policies"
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

// programs compiles the same modules once, however many policies give them parameters.
type programs struct {
	print    bool
	compiled map[modulesDigest]*program
}

type program struct {
	// One of rego and template is nil.
	rego           *engine.Policy
	template       *engine.Template
	reads          []contract.ObjectsNeed
	requesterRules []string
}

type modulesDigest [sha256.Size]byte

func digestOf(policy *v1alpha1.Policy) modulesDigest {
	language := "upfront"
	if template := policy.Spec.Gatekeeper; template != nil {
		language = template.RegoVersion
	}
	return sha256.Sum256(fmt.Appendf(nil, "%s %q", language, policy.Spec.Modules))
}

func (p *programs) compile(policy *v1alpha1.Policy) (*program, error) {
	digest := digestOf(policy)
	if known := p.compiled[digest]; known != nil {
		return known, nil
	}
	compiled, err := compileProgram(policy, p.print)
	if err != nil && p.print {
		// What a call of print() reads is checked only if the call is kept. That must take no policy out of force.
		compiled, err = compileProgram(policy, false)
	}
	if err != nil {
		return nil, err
	}
	if p.compiled == nil {
		p.compiled = map[modulesDigest]*program{}
	}
	p.compiled[digest] = compiled
	return compiled, nil
}

func compileProgram(policy *v1alpha1.Policy, keepPrint bool) (*program, error) {
	if policy.Spec.Gatekeeper != nil {
		source := gatekeeper.Source(&policy.Spec, ModulePrefix)
		source.Print = keepPrint
		template, err := engine.CompileTemplate(source)
		if err != nil {
			return nil, err
		}
		compiled := &program{template: template}
		if template.ReadsRequester {
			compiled.requesterRules = []string{finding.RuleViolation}
		}
		return compiled, nil
	}
	source, err := sourceOf(policy, false)
	if err != nil {
		return nil, err
	}
	source.Print = keepPrint
	compiled, err := engine.Compile(source)
	if err != nil {
		return nil, err
	}
	return &program{rego: compiled, reads: compiled.ObjectReads(), requesterRules: engine.RequesterRules(source)}, nil
}

// ModulePrefix keeps a Policy's file names apart from the library's.
const ModulePrefix = "policy/"

// sourceOf leaves out the modules named *_test.rego unless withTests is set.
func sourceOf(policy *v1alpha1.Policy, withTests bool) (engine.Source, error) {
	source := engine.Source{Modules: map[string]string{}, Data: map[string]any{}}
	for name, text := range policy.Spec.Modules {
		if !withTests && strings.HasSuffix(name, "_test.rego") {
			continue
		}
		source.Modules[ModulePrefix+name] = text
		if err := policies.AddLibraries(&source, text); err != nil {
			return source, err
		}
	}
	return source, nil
}

func compileFaults(err error) finding.List {
	return findingsOf(finding.RulePolicyCompile, finding.Error, engine.Faults(err))
}

func findingsOf(rule string, severity finding.Severity, faults []engine.Fault) (findings finding.List) {
	modules := fieldpath.New("spec", "modules")
	for _, fault := range faults {
		f := finding.Finding{Rule: rule, Severity: severity, Path: modules, Message: fault.Message, Hint: fault.Hint}
		if name, own := strings.CutPrefix(fault.Module, ModulePrefix); own {
			f.Path, f.Line, f.Column = f.Path.Child(name), fault.Line, fault.Column
		} else if fault.Module != "" {
			f.Message = fmt.Sprintf("%s:%d: %s", fault.Module, fault.Line, fault.Message)
		}
		findings = append(findings, f)
	}
	return findings
}
