package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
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
	queries := &evaluators{compiler: compiler, lenient: true, recompile: language.recompiler(source.Modules)}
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
					t.ReadsRequester = t.ReadsRequester || value == "userInfo"
					t.ReadsNamespace = t.ReadsNamespace || value == "namespaceObject"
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
func (t *Template) Violations(ctx context.Context, review Review, namespace *contract.Objects,
	inventory []*contract.Objects) ([]string, error) {
	request, reviewErr := reviewTerm(review, namespace)
	data, dataErr := inventoryTerm(inventory)
	if err := errors.Join(reviewErr, dataErr); err != nil {
		return nil, fmt.Errorf("converting the request for Rego: %w", err)
	}
	term := ast.ObjectTerm(item("review", request), item("parameters", ast.NewTerm(t.policy.parameters)))
	result, err := t.policy.evaluate(ctx, t.policy.findings, &Input{term: term, data: data})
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

// reviewTerm returns a template's input.review.
func reviewTerm(review Review, namespace *contract.Objects) (*ast.Term, error) {
	key := conversionKey{object: addressOf(review.Object), old: addressOf(review.OldObject), isReview: true}
	shared, err := review.Conversions.once(key, func() (ast.Value, error) { return admissionRequest(review) })
	if err != nil || namespace == nil || len(namespace.Items) == 0 {
		return ast.NewTerm(shared), err
	}
	var c converter
	own := ast.NewObject()
	shared.(ast.Object).Foreach(own.Insert)
	own.Insert(ast.InternedTerm("namespaceObject"), c.plain(namespace.Items[0]))
	return ast.NewTerm(own), c.err
}

// admissionRequest makes up what no API server has sent. In an audit, as in Gatekeeper's, there is no operation.
func admissionRequest(review Review) (ast.Value, error) {
	subject := &unstructured.Unstructured{Object: review.Object}
	call := *cmp.Or(review.Call, &admissionv1.AdmissionRequest{Namespace: subject.GetNamespace(), UserInfo: review.User})
	// A scale has become an update of the object itself.
	if review.Call == nil || call.SubResource == "scale" {
		call.Kind, call.Name = metav1.GroupVersionKind(subject.GroupVersionKind()), subject.GetName()
	}
	call.Object, call.OldObject = runtime.RawExtension{}, runtime.RawExtension{}
	switch {
	case review.Call != nil || review.Stored:
	case review.OldObject != nil:
		call.Operation = admissionv1.Update
	default:
		call.Operation = admissionv1.Create
	}
	var c converter
	fields, isObject := c.encoded(&call).Value.(ast.Object)
	object, err := review.Conversions.convert(review.Object)
	if err = errors.Join(err, c.err); err != nil || !isObject {
		return nil, err
	}
	old := ast.InternedNullTerm.Value
	if review.Deletes {
		old = object
	} else if review.OldObject != nil {
		old, err = review.Conversions.convert(review.OldObject)
	}
	request := ast.NewObject(item("object", ast.NewTerm(object)), item("oldObject", ast.NewTerm(old)),
		item("namespaceObject", ast.InternedNullTerm))
	fields.Foreach(func(name, value *ast.Term) {
		if request.Get(name) == nil {
			request.Insert(name, value)
		}
	})
	return request, err
}

// branch is a level of the inventory. Its leaves are objects.
type branch struct {
	children map[string]*branch
	object   *ast.Term
}

func (b *branch) at(path ...string) *branch {
	for _, name := range path {
		if b.children == nil {
			b.children = map[string]*branch{}
		}
		if b.children[name] == nil {
			b.children[name] = &branch{}
		}
		b = b.children[name]
	}
	return b
}

func (b *branch) term() *ast.Term {
	if b.object != nil {
		return b.object
	}
	return objectOf(b.children, (*branch).term)
}

// inventoryTerm returns the data document, or nil if it is empty.
func inventoryTerm(lists []*contract.Objects) (data *ast.Term, _ error) {
	var c converter
	var root branch
	for _, list := range lists {
		converted := c.objects(list).Get(ast.InternedTerm("items"))
		for i, content := range list.Items {
			object, scope := unstructured.Unstructured{Object: content}, []string{"inventory", "cluster"}
			if object.GetNamespace() != "" {
				scope = []string{"inventory", "namespace", object.GetNamespace()}
			}
			leaf := root.at(scope...).at(object.GetAPIVersion(), object.GetKind(), object.GetName())
			leaf.object = converted.Value.(*ast.Array).Elem(i)
		}
	}
	if root.children != nil {
		data = root.term()
	}
	return data, c.err
}
