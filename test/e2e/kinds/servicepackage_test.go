package kinds_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const (
	packageNamespace = "kappital-system"
	packageLabel     = "core.kappital.io/package="
	removable        = "serviceaccounts,clusterroles,clusterrolebindings,deployments,daemonsets,statefulsets"
	readPods         = `{verbs: [get], apiGroups: [""], resources: [pods]}`
)

// pack is one test's package. All share a namespace, so each has a name of its own.
type pack struct {
	*e2e.Scope

	name, object string
}

func newPack(t *testing.T, name string) pack {
	t.Helper()
	return pack{suite.In(t, packageNamespace), name, "sp/" + name}
}

// named replaces NAME with the package's name.
func (p pack) named(text string) string { return strings.ReplaceAll(text, "NAME", p.name) }

// manifest encodes the payload's fields, which are YAML in flow style.
func (p pack) manifest(version string, fields ...string) string {
	p.T.Helper()
	payload, err := yaml.YAMLToJSON([]byte(p.named("{" + strings.Join(fields, ", ") + "}")))
	p.Expect(err).NotTo(HaveOccurred())
	return fmt.Sprintf("apiVersion: core.kappital.io/v1alpha1\nkind: ServicePackage\nmetadata: {name: %s}\n"+
		"spec: {serviceID: '', name: '', version: %q, resources: %q}\n", p.name, version,
		base64.StdEncoding.EncodeToString(payload))
}

func (p pack) install(version string, fields ...string) {
	p.T.Helper()
	p.Apply(p.manifest(version, fields...))
	p.AwaitReady(p.object)
}

func (p pack) state() (string, error) {
	return p.Field(p.object, "{.status.phase}/{.status.currentVersion}/{.status.reason}")()
}

// children lists all but CRDs, as kind/name.
func (p pack) children() []string {
	p.T.Helper()
	return strings.Fields(
		p.Run("get", removable, "-l", packageLabel+p.name, "-o", `jsonpath={range .items[*]}{.kind}/{.metadata.name} {end}`),
	)
}

// block makes the API server deny one operation on the named object, until the returned function is called.
func (p pack) block(operation, resource, name string, probe ...string) (unblock func()) {
	p.T.Helper()
	p.Apply(p.named(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: NAME}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [%s], resources: [%s], resourceNames: [%s]}]
  validations: [{expression: "request.dryRun && request.userInfo.username == '%s'", message: blocked}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: NAME}
spec: {policyName: NAME, validationActions: [Deny]}`, operation, resource, name, cluster.Account)))
	p.Eventually(func() error {
		_, err := p.Try("", append(probe, "--dry-run=server")...)
		return err
	}).Should(MatchError(ContainSubstring("blocked")))
	return func() { p.Run("delete", "validatingadmissionpolicybinding", p.name) }
}

func account(name, rules string) string {
	return fmt.Sprintf("permissions: [{serviceAccountName: %s, rules: [%s]}]", name, rules)
}

// workload is the field for one workload, in a list such as "deployments".
func workload(list, pod string) string {
	return fmt.Sprintf("workload: {%s: [{name: NAME, spec: %s}]}", list, workloadSpec("NAME", pod))
}

func workloadSpec(name, pod string) string {
	return fmt.Sprintf(`{selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "a:1"}], %[2]s}}}`, name, pod)
}

func crd(schema string) string {
	return `customResourceDefinitions: ["{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: lamps.NAME.example.com},
  spec: {group: NAME.example.com, scope: Namespaced, names: {kind: Lamp, plural: lamps},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {` + schema + `}}}]}}"]`
}
