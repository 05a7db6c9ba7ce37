package guards

import (
	"crypto/sha256"
	"fmt"
	"maps"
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
		return &program{template: template, requesterRules: gatekeeper.RequesterRules(template)}, nil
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

// retain drops the programs that are not in use.
func (p *programs) retain(used map[modulesDigest]bool) {
	maps.DeleteFunc(p.compiled, func(digest modulesDigest, _ *program) bool { return !used[digest] })
}

// ModulePrefix keeps a user's file names apart from the library's.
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

func findingsOf(rule string, faults []engine.Fault) finding.List {
	var findings finding.List
	for _, fault := range faults {
		f := finding.Finding{Rule: rule, Severity: finding.Error, Path: fieldpath.New("spec", "modules"), Message: fault.Message}
		if name, own := strings.CutPrefix(fault.Module, ModulePrefix); own {
			f.Path, f.Line, f.Column = f.Path.Child(name), fault.Line, fault.Column
		} else if fault.Module != "" {
			f.Message = fmt.Sprintf("%s:%d: %s", fault.Module, fault.Line, fault.Message)
		}
		findings = append(findings, f)
	}
	return findings
}
