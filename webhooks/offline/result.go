package offline

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Result is the outcome of a run.
type Result struct {
	// Verdicts are in the order of the inputs.
	Verdicts []Verdict
	// PassedOver counts by kind the objects that no policy has judged.
	PassedOver map[string]int
	// PassedOverReasons counts the same by why, in an audit. Each reason can follow a number.
	PassedOverReasons map[string]int
	// InCatalog counts those of them that the catalog would judge.
	InCatalog int
	// Unlisted names the kinds that an audit could not list.
	Unlisted []string
	// Problems are the inputs that got no verdict.
	Problems []manifest.Problem
	// Unchecked names what could have changed any verdict, but could not be read.
	Unchecked []string
	// Notes are for a policy's author: what its Rego printed and, if asked for, how each verdict came about.
	Notes []string
}

// Verdict is what was found in one resource.
type Verdict struct {
	manifest.Place

	Kind, Namespace, Name string
	// Findings are in the order of the file.
	Findings []Finding
	// Incomplete says that a rule could not judge it, and that no finding tells so.
	Incomplete bool

	// admitted returns the resource as admission would leave it.
	admitted func() (*unstructured.Unstructured, error)
	guards   []*pipeline.Guard
}

// Finding is a finding with its place in a file.
type Finding struct {
	finding.Finding

	At manifest.Place
}

func (f Finding) isError() bool { return f.Severity == finding.Error }

// Fails reports whether the resource is refused or, if strict, has any finding.
func (v Verdict) Fails(strict bool) bool {
	return (strict && len(v.Findings) > 0) || slices.ContainsFunc(v.Findings, Finding.isError)
}

// Rule describes the rule behind a finding, if one of the resource's guards declares it.
func (v Verdict) Rule(id string) (finding.Rule, bool) {
	for _, guard := range v.guards {
		if rule, found := guard.Rules.Rule(id); found {
			return rule, true
		}
	}
	return finding.Rule{}, false
}

// Refused returns a result with only the verdicts that refuse.
func (r *Result) Refused() *Result {
	return &Result{Verdicts: slices.DeleteFunc(slices.Clone(r.Verdicts), func(v Verdict) bool { return !v.Fails(false) })}
}

// maxPrinted keeps a print() in a long loop from filling memory.
const maxPrinted = 1000

// notes collects what a policy's author is told of one input.
type notes struct {
	input *entry
	// trace is nil unless the run is verbose.
	trace *pipeline.Trace

	mu      sync.Mutex
	printed []string
}

func (s *store) newNotes(input *entry) *notes {
	n := &notes{input: input}
	if s.Verbose {
		n.trace = &pipeline.Trace{}
		for _, policy := range s.Guards.Policies() {
			if name := policy.Object.Name; !input.hasGuard(name) {
				kind := input.object.GetAPIVersion() + " " + input.object.GetKind()
				n.trace.NoteUnder(name, "not matched: it does not judge "+kind)
			}
		}
	}
	return n
}

// print drops repeats, since a rule may be evaluated for the needs and again for the findings.
func (n *notes) print(place, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	line := strings.TrimPrefix(place, guards.ModulePrefix) + ": " + text
	if len(n.printed) < maxPrinted && !slices.Contains(n.printed, line) {
		n.printed = append(n.printed, line)
	}
}

func (n *notes) lines() []string {
	details := n.printed
	if n.trace != nil {
		details = slices.Concat(n.trace.Lines(), details)
		if len(details) == 0 {
			details = []string{"no policy judges this kind"}
		}
	}
	if len(details) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("%v: %v", n.input.place(), n.input)}
	for _, detail := range details {
		lines = append(lines, "  "+detail)
	}
	return lines
}

// Render writes as YAML the children of the resources that were admitted.
func Render(out io.Writer, scheme *runtime.Scheme, result *Result) error {
	for _, verdict := range result.Verdicts {
		for _, guard := range verdict.guards {
			if !guard.Converges() || verdict.Fails(false) {
				continue
			}
			owner := finding.Printable(fmt.Sprintf("%s %q", verdict.Kind, verdict.Name))
			children, err := children(scheme, guard, verdict)
			if err != nil {
				return fmt.Errorf("rendering %s: %w", owner, err)
			}
			if len(children) == 0 {
				children = []string{"# None, or none that can be known without a cluster.\n"}
			}
			for _, text := range children {
				if _, err := fmt.Fprintf(out, "---\n# Child of %s\n%s", owner, text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func children(scheme *runtime.Scheme, guard *pipeline.Guard, verdict Verdict) ([]string, error) {
	object, err := verdict.admitted()
	if err != nil {
		return nil, err
	}
	owner, rendered, err := guard.CRD.Renderer.Preview(object)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, c := range rendered {
		manifest, err := owner.Manifest(scheme, c)
		if err != nil {
			return nil, err
		}
		if object.GetUID() == "" {
			// A reference is not valid until its owner is stored.
			manifest.SetOwnerReferences(nil)
		}
		note := ""
		if manifest.GroupVersionKind() == contract.SecretKind {
			note = "# The values are left out.\n"
			blank(manifest.Object["data"])
			blank(manifest.Object["stringData"])
		}
		text, err := yaml.Marshal(manifest.Object)
		if err != nil {
			return nil, err
		}
		texts = append(texts, note+string(text))
	}
	return texts, nil
}

func blank(field any) {
	values, _ := field.(map[string]any)
	for key := range values {
		values[key] = ""
	}
}
