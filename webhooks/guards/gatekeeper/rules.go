// Package gatekeeper runs the Rego of Gatekeeper's ConstraintTemplates behind the pipeline's Rules.
package gatekeeper

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// MainModule has the template's own Rego.
const MainModule = "template.rego"

// Source returns the template of a Policy, with prefix before the names of its modules.
func Source(spec *v1alpha1.PolicySpec, prefix string) engine.TemplateSource {
	source := engine.TemplateSource{Main: prefix + MainModule, Modules: map[string]string{}}
	source.V1 = spec.Gatekeeper.RegoVersion == "v1"
	for name, text := range spec.Modules {
		source.Modules[prefix+name] = text
	}
	return source
}

// Rule describes a template's only rule.
func Rule(spec *v1alpha1.Gatekeeper) finding.Rule {
	return finding.Rule{
		ID: finding.RuleViolation, Severity: finding.Error, Waivable: true,
		Title:  "The object meets a Constraint of the kind " + spec.Kind,
		Reason: "The Policy was imported from Gatekeeper.", Fix: "Follow the message.",
	}
}

// Reads returns the lists that make up data.inventory.
func Reads(spec *v1alpha1.Gatekeeper) (reads []contract.ObjectsNeed) {
	for _, kind := range spec.Inventory {
		read := contract.ObjectNeed(schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind), "", "")
		read.Path, read.Reference = fieldpath.New("kind"), true
		reads = append(reads, read)
	}
	return reads
}

// Rules returns those of one Constraint.
func Rules(template *engine.Template, spec *v1alpha1.Gatekeeper, parameters map[string]any) (pipeline.Rules, error) {
	bound, err := template.Bind(parameters)
	return &rules{template: bound, rule: Rule(spec), inventory: Reads(spec), unsynced: spec.Sync.ExcludedNamespaces}, err
}

type rules struct {
	template  *engine.Template
	rule      finding.Rule
	inventory []contract.ObjectsNeed
	// unsynced are the patterns of the namespaces that the inventory leaves out.
	unsynced []string
}

func (r *rules) synced(list *contract.Objects) *contract.Objects {
	var positions []int
	for i, item := range list.Items {
		object := unstructured.Unstructured{Object: item}
		namespace := object.GetNamespace()
		if object.GroupVersionKind() == contract.NamespaceKind {
			namespace = object.GetName()
		}
		if namespace == "" || !glob.Any(r.unsynced, namespace) {
			positions = append(positions, i)
		}
	}
	return list.Subset(positions)
}

func (r *rules) Rule(id string) (finding.Rule, bool) { return r.rule, id == r.rule.ID }
func (*rules) Reads() pipeline.Reads                 { return pipeline.Reads{} }
func (*rules) HasDefaults() bool                     { return false }

func (*rules) Defaults(context.Context, engine.Review) ([]engine.FieldDefault, error) {
	return nil, nil
}

func (r *rules) Start(review engine.Review) (pipeline.Evaluation, error) {
	return &evaluation{rules: r, review: review}, nil
}

type evaluation struct {
	*rules

	review    engine.Review
	namespace *contract.Objects
	lists     []*contract.Objects
}

const namespaceNeed = "namespaceObject"

func inventoryNeed(i int) string { return fmt.Sprint("inventory/", i) }

func (e *evaluation) Needs(context.Context) (needs contract.Needs, _ error) {
	if len(e.inventory) == 0 && !e.template.ReadsNamespace {
		return needs, nil
	}
	needs.Objects = map[string]contract.ObjectsNeed{}
	for i, list := range e.inventory {
		list.Namespace = "*"
		needs.Objects[inventoryNeed(i)] = list
	}
	name := (&unstructured.Unstructured{Object: e.review.Object}).GetNamespace()
	if name != "" && e.template.ReadsNamespace {
		need := contract.ObjectNeed(contract.NamespaceKind, "", name)
		need.Path = fieldpath.New("metadata", "namespace")
		needs.Objects[namespaceNeed] = need
	}
	return needs, nil
}

func (e *evaluation) SetFacts(gathered *contract.Facts) error {
	e.namespace, e.lists = gathered.Objects[namespaceNeed], nil
	for i := range e.inventory {
		list := gathered.Objects[inventoryNeed(i)]
		if list == nil {
			continue
		}
		if len(e.unsynced) > 0 {
			list = e.synced(list)
		}
		e.lists = append(e.lists, list)
	}
	return nil
}

// Findings have no field, since a violation names none.
func (e *evaluation) Findings(ctx context.Context) (findings finding.List, _ error) {
	messages, err := e.template.Violations(ctx, e.review, e.namespace, e.lists)
	for _, message := range messages {
		findings = append(findings, finding.Finding{Rule: e.rule.ID, Severity: finding.Error, Message: message})
	}
	return findings, err
}
