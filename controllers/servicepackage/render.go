package servicepackage

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/kappital/payload"
	"upfront.dev/upfront/internal/child"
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
