package admission_test

import (
	"encoding/base64"
	"fmt"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/test/e2e"
)

const (
	packages = "kappital-system"
	image    = `image: "greptime/greptimedb:v1.1.4"`
)

// database is gts/db, with spec.base in flow style.
func database(base string) string {
	return "apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\nmetadata: {name: db}\nspec: {base: {" + base +
		"}}\n"
}

// persistence is persistence/p, whose template has the namespace's name and the given spec.
func persistence(s *e2e.Scope, spec string) string {
	return fmt.Sprintf("apiVersion: edge.ncr.com/v1alpha1\nkind: Persistence\nmetadata: {name: p}\n"+
		"spec: {statefulSet: {metadata: {name: %s}, spec: %s}}\n", s.Namespace, spec)
}

// servicePackage has a payload in YAML.
func servicePackage(s *e2e.Scope, name, payload string) string {
	s.T.Helper()
	text, err := yaml.YAMLToJSON([]byte(payload))
	s.Expect(err).NotTo(HaveOccurred())
	return fmt.Sprintf("apiVersion: core.kappital.io/v1alpha1\nkind: ServicePackage\nmetadata: {name: %s}\n"+
		"spec: {serviceID: '', name: '', version: '1', resources: %s}\n", name, base64.StdEncoding.EncodeToString(text))
}

// workloadSpec selects the label app, and has more fields in flow style.
func workloadSpec(app, more string) string {
	return fmt.Sprintf(`{selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, image: "a:1"}]}}, %[2]s}`, app, more)
}

func barePod(name string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {containers: [{name: a, image: a}]}\n",
		name)
}

// require makes the API server deny the creation of a core resource unless
// expression holds, in the namespaces that have the label example.com/NAME.
func require(s *e2e.Scope, name, resource, expression string) {
	s.T.Helper()
	s.Apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: example.com/%[1]s, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [%[2]s]}]
  validations: [{expression: %[3]q, message: against %[1]s}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, name, resource, expression))
	s.Run("label", "namespace", s.Namespace, "example.com/"+name+"=")
}

// dryRun returns a function, for Eventually, that gives the answer to a create, whether or not it succeeds.
func dryRun(s *e2e.Scope, manifest string) func() string {
	return func() string {
		output, _ := s.Try(manifest, "create", "--dry-run=server", "-f", "-")
		return output
	}
}
