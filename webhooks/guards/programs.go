package guards

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/guards/gatekeeper"
)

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
