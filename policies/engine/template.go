package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/policies/contract"
)

// TemplateSource is the Rego of one of Gatekeeper's ConstraintTemplates.
type TemplateSource struct {
	// Main is the name of the module that has the rule violation. The others are its libs.
	Main    string
	Modules map[string]string
	// V1 selects Rego v1 in place of v0.
	V1, Print bool
}

// Template is a compiled ConstraintTemplate. It has the limits of a Policy, but a built-in's error is only undefined.
type Template struct {
	policy *Policy
	// Inventory is what the text reads of data.inventory. A part that is computed is "*".
	Inventory []schema.GroupVersionKind
	// ReadsRequester and ReadsNamespace say that the text names the review's userInfo, or its namespaceObject.
	ReadsRequester, ReadsNamespace bool
}

// CompileTemplate checks source against the allowed built-ins. Faults explains its error.
func CompileTemplate(source TemplateSource) (*Template, error) {
	language := dialect{version: ast.RegoV0, metered: true, print: source.Print}
	if source.V1 {
		language.version = ast.RegoV1
	}
	language.capabilities = templateCapabilities[language.version]()
	modules, err := language.parse(source.Modules)
	if err != nil {
		return nil, err
	}
	if modules[source.Main] == nil {
		return nil, errors.New("the template's own module is missing")
	}
	violation := modules[source.Main].Package.Path.Append(ast.StringTerm("violation"))
	compiler, err := language.compile(modules)
	if err != nil {
		return nil, err
	}
	if len(compiler.GetRules(violation)) == 0 {
		return nil, errors.New("the template has no rule named violation")
	}
	t := &Template{policy: &Policy{program: &program{metered: true}}}
	t.inspect(compiler)
	queries := newEvaluators(compiler, evaluatorOptions{lenient: true, recompile: language.recompiler(source.Modules)})
	t.policy.findings, err = queries.forQuery(ast.MustParseBody(fmt.Sprintf("violations = {v | %v[v]}", violation)))
	return t, err
}

// Bind returns a template that shares the compiled Rego, with a Constraint's parameters.
func (t *Template) Bind(parameters map[string]any) (_ *Template, err error) {
	bound := *t
	bound.policy, err = Bind(t.policy, parameters)
	return &bound, err
}

func (t *Template) inspect(compiler *ast.Compiler) {
	inventory := ast.MustParseRef("data.inventory")
	for _, module := range compiler.Modules {
		for _, rule := range module.Rules {
			ast.WalkTerms(rule, func(term *ast.Term) bool {
				switch value := term.Value.(type) {
				case ast.String:
					t.ReadsRequester, t.ReadsNamespace = t.ReadsRequester || value == "userInfo", t.ReadsNamespace || value == "namespaceObject"
				case ast.Ref:
					if value.HasPrefix(inventory) && !slices.Contains(t.Inventory, inventoryKind(value)) {
						t.Inventory = append(t.Inventory, inventoryKind(value))
					}
				}
				return false
			})
		}
	}
}

// inventoryKind reads data.inventory.cluster[apiVersion][kind] and data.inventory.namespace[name][apiVersion][kind].
func inventoryKind(ref ast.Ref) schema.GroupVersionKind {
	step := func(i int) string {
		if i < len(ref) {
			if name, isConstant := ref[i].Value.(ast.String); isConstant {
				return string(name)
			}
		}
		return "*"
	}
	at, known := map[string]int{"cluster": 3, "namespace": 4}[step(2)]
	switch {
	case !known:
		return schema.GroupVersionKind{Group: "*", Version: "*", Kind: "*"}
	case step(at) == "*":
		return schema.GroupVersionKind{Group: "*", Version: "*", Kind: step(at + 1)}
	}
	return schema.FromAPIVersionAndKind(step(at), step(at+1))
}

// Violations returns their messages. Namespace is that of the object, and may be nil.
func (t *Template) Violations(ctx context.Context, review Review, namespace *contract.Objects, inventory []*contract.Objects) ([]string, error) {
	request, reviewErr := reviewTerm(review, namespace)
	data, dataErr := inventoryTerm(inventory)
	if err := errors.Join(reviewErr, dataErr); err != nil {
		return nil, fmt.Errorf("converting the request for Rego: %w", err)
	}
	input := &Input{term: ast.ObjectTerm(item("review", request), item("parameters", ast.NewTerm(t.policy.parameters))), data: data}
	result, err := t.policy.evaluate(ctx, t.policy.findings, input)
	if err != nil {
		return nil, err
	}
	var messages []string
	for _, violation := range result["violations"].Value.(ast.Set).Slice() {
		// Gatekeeper passes over one that has no message.
		if message := violation.Get(ast.InternedTerm("msg")); message != nil {
			text, isText := message.Value.(ast.String)
			if !isText {
				return nil, errors.New("the msg of a violation is not a string")
			}
			messages = append(messages, string(text))
		}
	}
	return messages, nil
}
