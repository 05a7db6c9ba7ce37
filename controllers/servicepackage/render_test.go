package servicepackage

import (
	"encoding/base64"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/api/kappital/v1alpha1"
)

func holding(payload string) *servicePackage {
	return &servicePackage{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "p"},
		Spec:       v1alpha1.ServicePackageSpec{Version: "1", Resources: base64.StdEncoding.EncodeToString([]byte(payload))},
	}
}

func TestChildrenComeInOrder(t *testing.T) {
	g := NewWithT(t)
	children, err := render(holding(`{
		"workload": {"statefulSets": [{"name": "s"}], "daemonSets": [{"name": "d"}], "deployments": [{"name": "w"}]},
		"permissions": [{"serviceAccountName": "a", "rules": null}],
		"customResourceDefinitions": [
			"{\"apiVersion\": \"apiextensions.k8s.io\\/v1\", ` +
		`\"kind\": \"CustomResourceDefinition\", \"metadata\": {\"name\": \"c\", \"namespace\": \"x\"}}"
		]}`))
	g.Expect(err).NotTo(HaveOccurred())
	var names []string
	for _, c := range children {
		names = append(names, fmt.Sprintf("%T %s/%s", c.Object, c.Object.GetNamespace(), c.Object.GetName()))
	}
	g.Expect(names).To(Equal([]string{
		"*v1.CustomResourceDefinition /c",
		"*v1.ServiceAccount ns/a",
		"*v1.ClusterRole /p-cr-a",
		"*v1.ClusterRoleBinding /p-crb-a",
		"*v1.Deployment ns/w",
		"*v1.DaemonSet ns/d",
		"*v1.StatefulSet ns/s",
	}))
}

func TestThePayloadIsReadAsThePolicyReadsIt(t *testing.T) {
	g := NewWithT(t)
	children, err := render(holding(`{
		"Permissions": [{"serviceAccountName": "other-case"}],
		"workload": {"daemonSets": [{"name": "overwritten"}]},
		"workload": {"deployments": [{"name": "w", "spec": {"selector": {"matchLabels": {"a": "b", "c": null}}}}]}}`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(children).To(HaveLen(1))
	g.Expect(children[0].Object.(*appsv1.Deployment).Spec.Selector.MatchLabels).To(Equal(map[string]string{"a": "b"}))
}

func TestABadPayloadFailsUnlessUninstalling(t *testing.T) {
	g := NewWithT(t)
	for payload, cause := range map[string]string{
		`null`: "not an object",
		`{"permissions": [{"rules": [{"apiGroups": [null]}]}]}`: "a list holds null",
		`{"permissions": 7}`:                           "permissions",
		`{"customResourceDefinitions": ["kind: Pod"]}`: "customResourceDefinitions[0]",
	} {
		pkg := holding(payload)
		g.Expect(render(pkg)).Error().To(MatchError(ContainSubstring(cause)))
		pkg.Spec.Version, pkg.Status.CurrentVersion = "", "1"
		g.Expect(render(pkg)).To(BeEmpty())
	}
}
