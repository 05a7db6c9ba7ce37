package persistence_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m) }

const (
	kind    = "Persistence"
	subject = "persistence/p"

	instanceLabel = "persistence.edge.ncr.com/instance"
)

// site is a namespace with nodes of its own. Its name is theirs, their label's and the template's.
type site struct {
	*e2e.Scope

	name string
}

func newSite(t *testing.T, nodes ...string) *site {
	t.Helper()
	scope := suite.Scope(t)
	s := &site{scope, scope.Namespace}
	for _, node := range nodes {
		s.addNode(node)
	}
	return s
}

func (s *site) node(short string) string { return s.name + "-" + short }

func (s *site) addNode(short string) {
	s.T.Helper()
	s.Expect(s.Client.Create(s.T.Context(), cluster.NewNode(s.node(short), map[string]string{s.name: "on"}))).To(Succeed())
}

func (s *site) deselect(short string) {
	s.Run("label", "--overwrite", "node", s.node(short), s.name+"=off")
}

func (s *site) instance(short string) string {
	return fmt.Sprintf("%s-%.4x", s.name, sha256.Sum256([]byte(s.node(short))))
}

// manifest is persistence/p for the site's nodes, after pairs of replacements.
func (s *site) manifest(replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(fmt.Sprintf(`
apiVersion: edge.ncr.com/v1alpha1
kind: Persistence
metadata: {name: p}
spec:
  nodeSelectorTerms: [{matchExpressions: [{key: %[1]s, operator: In, values: ["on"]}]}]
  nameSubstitution: <me>
  statefulSet:
    metadata: {name: %[1]s}
    spec:
      replicas: 1
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: db, image: "db:1", args: [<me>]}]
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
`, s.name))
}

func (s *site) converge(replacements ...string) {
	s.T.Helper()
	s.Apply(s.manifest(replacements...))
	s.AwaitReady(subject)
}

// list returns a function, for Eventually, that reads the words of a JSONPath template.
func (s *site) list(objects, template string) func() ([]string, error) {
	return func() ([]string, error) {
		text, err := s.Field(objects, template)()
		return strings.Fields(text), err
	}
}

func (s *site) instances() ([]string, error) {
	return s.list("statefulsets", "{.items[*].metadata.name}")()
}

func (s *site) inventory() ([]string, error) {
	return s.list(subject, "{.status.inventory.entries[*].id}")()
}

// state names the condition that is true, with its reason.
func (s *site) state() (string, error) {
	return s.Field(subject, `{range .status.conditions[?(@.status=="True")]}{.type} {.reason}{end}`)()
}

// pins lists the labels that the site's templates have put on its nodes, as "node key=value".
func (s *site) pins() ([]string, error) {
	var nodes corev1.NodeList
	err := s.Client.List(s.T.Context(), &nodes)
	var pins []string
	for _, node := range nodes.Items {
		for key, value := range node.Labels {
			if strings.Contains(key, "/"+s.name) {
				pins = append(pins, node.Name+" "+key+"="+value)
			}
		}
	}
	return pins, err
}

// expectOn waits until these nodes, and no others, have an instance and its labels.
func (s *site) expectOn(nodes ...string) {
	s.T.Helper()
	var instances, pins []string
	for _, node := range nodes {
		instances = append(instances, s.instance(node))
		for _, prefix := range []string{"node.ncr.com", "edge.node.com"} {
			pins = append(pins, fmt.Sprintf("%s %s/%s=%s", s.node(node), prefix, s.name, s.instance(node)))
		}
	}
	s.Eventually(s.instances).Should(ConsistOf(instances))
	s.Eventually(s.pins).Should(ConsistOf(pins))
}

const blockade = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["", apps], apiVersions: [v1], resources: [nodes, statefulsets],
      operations: [UPDATE, DELETE]}]
  validations:
    - expression: '!(request.userInfo.username == "%[2]s" && request.name in ["%[3]s"])'
      message: blocked
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

// block keeps upfront from changing a node and other named objects, until the returned function is called.
func (s *site) block(node string, others ...string) func() {
	s.T.Helper()
	probe := func() error {
		_, err := s.Try("", "label", "node", node, "probe=1", "--dry-run=server", "--as", cluster.Account)
		return err
	}
	s.Apply(fmt.Sprintf(blockade, s.name, cluster.Account, strings.Join(append(others, node), `", "`)))
	s.Eventually(probe).Should(MatchError(ContainSubstring("blocked")))
	return func() {
		s.Run("delete", "validatingadmissionpolicybinding", s.name)
		s.Eventually(probe).Should(Succeed())
	}
}
