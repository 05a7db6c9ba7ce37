package deployment_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const brokenDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "app:1", envFrom: [{secretRef: {name: absent}}]}]
`

const podPolicy = `apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: pods}
spec:
  match: {kinds: [{apiVersion: v1, kind: Pod}]}
  modules:
    policy.rego: |
      package policy
      deny["image"] contains {"path": ["spec"], "message": "is banned"} if {
        input.object.spec.containers[_].image == "banned"
      }
`

// says returns a function, for Eventually, that gives all that kubectl says of a dry-run.
func says(s *e2e.Scope, stdin string, args ...string) func() string {
	return func() string {
		output, _ := s.Try(stdin, append(args, "--dry-run=server")...)
		return output
	}
}

func TestAGuardOnlyInstall(t *testing.T) {
	s := newCluster(t)
	deploy(s, "--values", "config/chart/values-guard-only.yaml", "--set",
		"catalog.mode=enforce,exemptNamespaces={calico-system}")
	s.Apply(podPolicy + "---\n" + configMapPolicy)
	s.Run("wait", "--for=condition=InForce", "policies", "--all")

	// They share the cluster, and the last one stops upfront.
	runInOrder(t, s, []subtest{
		{"writes no workload and no Node", expectNoRightToWrite},
		{"refuses by the catalog and by a Policy", expectRefusals},
		{"has queues of its own", expectOwnQueues},
		{"keeps the rule and the fix in every warning", expectWarningsToSurvive},
		{"keeps what a platform adds to its webhooks", expectAdditionsToStay},
		{"backs off from a writer that undoes its webhooks", expectContendedWebhooksToBeLeft},
		{"leaves an exempt namespace alone, even in an outage", expectExemption},
	})
}

func expectNoRightToWrite(s *e2e.Scope) {
	s.Expect(strings.Fields(s.Run("get", "crds", "-o", "name"))).
		To(HaveEach(MatchRegexp(`\.(upfront\.dev|openreports\.io)$`)))
	s.Expect(s.Run("auth", "can-i", "list", "deployments", "--as", cluster.Account)).To(Equal("yes"))
	for _, request := range []string{"create pods", "patch deployments", "patch nodes"} {
		output, _ := s.Try("", append(strings.Fields("auth can-i "+request), "--as", cluster.Account)...)
		s.Expect(output).To(HaveSuffix("no"), request)
	}
	writable := func(namespace string) (resources []string) {
		for line := range strings.Lines(
			s.Run("auth", "can-i", "--list", "--no-headers", "--namespace", namespace, "--as", cluster.Account),
		) {
			verbs := strings.Fields(strings.Trim(line[strings.LastIndex(line, "["):], "[]\n"))
			if resource := strings.Fields(line)[0]; !strings.Contains(resource, "reviews.") &&
				!sets.New("get", "list", "watch").HasAll(verbs...) {
				resources = append(resources, resource)
			}
		}
		return sets.List(sets.New(resources...))
	}
	everywhere := []string{
		"policies.upfront.dev/status", "events.events.k8s.io", "reports.openreports.io", "clusterreports.openreports.io",
		"customresourcedefinitions.apiextensions.k8s.io",
		"mutatingwebhookconfigurations.admissionregistration.k8s.io",
		"validatingwebhookconfigurations.admissionregistration.k8s.io",
	}
	s.Expect(writable(s.Namespace)).To(ConsistOf(everywhere))
	s.Expect(writable(cluster.Namespace)).
		To(ConsistOf(append(everywhere, "events", "secrets", "leases.coordination.k8s.io")))
}

func expectRefusals(s *e2e.Scope) {
	s.Eventually(says(s, brokenDeployment, "apply", "-f", "-")).Should(ContainSubstring("[secret-missing]"))
	probed := strings.Replace(brokenDeployment, "envFrom:", "readinessProbe: {tcpSocket: {port: absent}}, envFrom:", 1)
	s.Expect(s.Refused(probed)).To(HaveSuffix("[probe-port]"))
	s.Eventually(says(s, "", "run", "pod", "--image=banned")).Should(MatchRegexp(`(?s)denied the request.*\[pods/image\]`))
	s.Expect(says(s, "", "create", "deployment", "web", "--image=banned")()).To(ContainSubstring("[pods/image]"))
	s.Run("create", "secret", "generic", "absent", "--from-literal=a=b")
	s.Expect(s.Apply(brokenDeployment)).To(Equal("deployment.apps/web created"))
}

func expectOwnQueues(s *e2e.Scope) {
	for flow, level := range map[string]string{
		"upfront-leases": "leader-election", "upfront-reads": "upfront-reads", "upfront-writes": "upfront-writes",
	} {
		series := fmt.Sprintf("apiserver_flowcontrol_dispatched_requests_total{flow_schema=%q,priority_level=%q}", flow,
			level)
		s.Eventually(func() bool {
			return strings.Contains(s.Run("get", "--raw", "/metrics"), series)
		}).Should(BeTrue(), series)
	}
}

func expectExemption(s *e2e.Scope) {
	exempt := s.In(s.T, "calico-system")
	s.Expect(exempt.Apply(brokenDeployment)).To(Equal("deployment.apps/web created"))
	exempt.Run("run", "before", "--image=banned")
	s.Upfront.Kill()
	s.Eventually(says(s, "", "run", "pod", "--image=a")).Should(ContainSubstring("failed calling webhook"))
	exempt.Run("run", "during", "--image=banned")
}
