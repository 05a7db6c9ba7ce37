package servicepackage

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/api/kappital/payload"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/quantity"
)

// render does not read the payload of a package that is being uninstalled, so a broken one cannot hold that up.
func render(pkg *servicePackage) ([]child.Child, error) {
	if uninstalled(pkg) {
		return nil, nil
	}
	content, err := decodePayload(pkg.Spec.Resources)
	if err != nil {
		return nil, fmt.Errorf("decoding spec.resources: %w", err)
	}
	var children []child.Child
	origins := map[string]string{"": "spec.resources"}
	for i, text := range content.CustomResourceDefinitions {
		crd, err := decodeCRD(text)
		if err != nil {
			return nil, fmt.Errorf("decoding customResourceDefinitions[%d] of spec.resources: %w", i, err)
		}
		// An exported CRD carries the identity and the owners that it had in another cluster.
		metadata := metav1.ObjectMeta{Name: crd.Name, Labels: crd.Labels, Annotations: crd.Annotations}
		object := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metadata, Spec: crd.Spec}
		children = append(children, child.Child{Object: object, Origins: origins, Shared: true})
	}
	for _, object := range slices.Concat(rbacObjects(pkg, content.Permissions), workloads(pkg, content.Workload)) {
		children = append(children, child.Child{Object: object, Origins: origins})
	}
	return children, nil
}

// rbacObjects puts the bindings last, so that none is made to a foreign account or role.
func rbacObjects(pkg *servicePackage, permissions []payload.Permission) []client.Object {
	var accounts, roles, bindings []client.Object
	for _, permission := range permissions {
		account := permission.ServiceAccountName
		role := pkg.Name + "-cr-" + account
		accounts = append(accounts, &corev1.ServiceAccount{ObjectMeta: childMeta(pkg, account)})
		roles = append(roles, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: role}, Rules: permission.Rules})
		bindings = append(bindings, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: pkg.Name + "-crb-" + account},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: pkg.Namespace, Name: account}},
		})
	}
	return slices.Concat(accounts, roles, bindings)
}

func workloads(pkg *servicePackage, entries payload.Workloads) []client.Object {
	var objects []client.Object
	for _, entry := range entries.Deployments {
		child.DropRepeats(&entry.Spec.Template.Spec)
		objects = append(objects, &appsv1.Deployment{ObjectMeta: childMeta(pkg, entry.Name), Spec: entry.Spec})
	}
	for _, entry := range entries.DaemonSets {
		child.DropRepeats(&entry.Spec.Template.Spec)
		objects = append(objects, &appsv1.DaemonSet{ObjectMeta: childMeta(pkg, entry.Name), Spec: entry.Spec})
	}
	for _, entry := range entries.StatefulSets {
		child.DropRepeats(&entry.Spec.Template.Spec)
		objects = append(objects, &appsv1.StatefulSet{ObjectMeta: childMeta(pkg, entry.Name), Spec: entry.Spec})
	}
	return objects
}

func childMeta(pkg *servicePackage, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: pkg.Namespace, Name: name}
}

// decodePayload starts from the tree that the policy has judged. Decoding the
// text itself would merge repeated keys, where the policy saw only the last.
func decodePayload(resources string) (*payload.Payload, error) {
	parsed, err := language.Reader{Format: language.JSON, Base64: true}.Read(resources)
	if err != nil {
		return nil, err
	}
	// Other parts are never read, so they may hold anything.
	for _, part := range []string{
		"customResourceDefinitions", "permissions",
		"workload.deployments", "workload.daemonSets", "workload.statefulSets",
	} {
		list, _ := fieldpath.Parse(part, nil).Lookup(parsed.Value)
		if err := dropNulls(list); err != nil {
			return nil, err
		}
	}
	if err := quantity.Check(parsed.Value, reflect.TypeFor[payload.Payload]()); err != nil {
		return nil, err
	}
	return decodeAs[payload.Payload](parsed)
}

// dropNulls makes a null field an absent one, as it is to the policy. A null
// item would decode as "", which in a rule's apiGroups is the core group.
func dropNulls(value any) error {
	var errs []error
	switch node := value.(type) {
	case map[string]any:
		for name, field := range node {
			if field == nil {
				delete(node, name)
			}
			errs = append(errs, dropNulls(field))
		}
	case []any:
		for _, item := range node {
			if item == nil {
				return errors.New("a list holds null")
			}
			errs = append(errs, dropNulls(item))
		}
	}
	return errors.Join(errs...)
}

func decodeCRD(text string) (*apiextensionsv1.CustomResourceDefinition, error) {
	format := language.YAML
	if json.Valid([]byte(text)) {
		// YAML parsers reject some of JSON's escapes.
		format = language.JSON
	}
	parsed, err := language.Parse(format, text)
	if err != nil {
		return nil, err
	}
	crd, err := decodeAs[apiextensionsv1.CustomResourceDefinition](parsed)
	if err == nil && crd.GroupVersionKind() != discovery.CRDKind {
		return nil, fmt.Errorf("not an %s %s", discovery.CRDKind.GroupVersion(), discovery.CRDKind.Kind)
	}
	return crd, err
}

func decodeAs[T any](parsed *language.Document) (*T, error) {
	if _, isObject := parsed.Value.(map[string]any); !isObject {
		return nil, errors.New("not an object")
	}
	text, err := json.Marshal(parsed.Value)
	if err != nil {
		return nil, err
	}
	value := new(T)
	return value, kjson.UnmarshalCaseSensitivePreserveInts(text, value)
}
