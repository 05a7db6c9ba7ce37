package engine

import (
	"cmp"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/policies/contract"
)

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
	request := ast.NewObject(item("object", ast.NewTerm(object)), item("oldObject", ast.NewTerm(old)), item("namespaceObject", ast.InternedNullTerm))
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
			root.at(scope...).at(object.GetAPIVersion(), object.GetKind(), object.GetName()).object = converted.Value.(*ast.Array).Elem(i)
		}
	}
	if root.children != nil {
		data = root.term()
	}
	return data, c.err
}
