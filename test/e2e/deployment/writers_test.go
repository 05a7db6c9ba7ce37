package deployment_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const policyWebhooks = "validatingwebhookconfiguration/upfront-policies"

// expectAdditionsToStay plays AKS's admissions enforcer, and a writer that adds a CA.
func expectAdditionsToStay(s *e2e.Scope) {
	s.Expect(s.Field(webhooks, `{.items[*].metadata.annotations.admissions\.enforcer/disabled}`)()).
		To(Equal("true true true true"))
	const managed = "{key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}"
	narrow := func(configuration string, webhook int) {
		s.Run("patch", configuration, "--field-manager=admissionsenforcer", "--type=json", "-p", fmt.Sprintf(
			"[{op: add, path: /webhooks/%[2]d/namespaceSelector/matchExpressions/-, value: %[1]s}, "+
				"{op: add, path: /webhooks/%[2]d/objectSelector, value: {matchExpressions: [%[1]s]}}]", managed, webhook))
	}
	foreign, _, err := cluster.NewClientCertificate("proxy")
	s.Expect(err).NotTo(HaveOccurred())
	const mutating = "mutatingwebhookconfiguration/upfront"
	bundle, err := base64.StdEncoding.DecodeString(
		s.Run("get", mutating, "-o", "jsonpath={.webhooks[0].clientConfig.caBundle}"),
	)
	s.Expect(err).NotTo(HaveOccurred())

	s.AwaitIdle()
	writes := s.WebhookWrites()
	const passes = `controller_runtime_reconcile_total\{controller="%s"`
	for controller, change := range map[string]func(){
		"policies": func() { narrow(policyWebhooks, 0); narrow(mutating+"-policies", 1) },
		"certificate": func() {
			s.Run("patch", mutating, "--type=json", "-p",
				fmt.Sprintf("[{op: add, path: /webhooks/0/clientConfig/caBundle, value: %q}]",
					base64.StdEncoding.EncodeToString(append(bundle, foreign...))))
		},
	} {
		before := s.Metric(s.T, fmt.Sprintf(passes, controller))
		change()
		s.Eventually(s.Metric).WithArguments(s.T, fmt.Sprintf(passes, controller)).Should(BeNumerically(">", before))
	}
	s.AwaitIdle()
	s.Expect(writes()).NotTo(ContainElement(Not(ContainSubstring("mutatingwebhookconfigurations/upfront-policies"))),
		"only the copy of the added CA")

	// To drop one of upfront's own requirements is damage.
	s.Run("patch", policyWebhooks, "--type=json", "-p", "[{op: add, path: /webhooks/0/namespaceSelector, value: {}}]")
	s.Eventually(s.Field(policyWebhooks, "{.webhooks[0].namespaceSelector}")).Should(ContainSubstring("kube-system"))
}

// undoUntilLeft sets a field as often as upfront sets it back, until upfront says that it has backed off.
func undoUntilLeft(s *e2e.Scope, object, path, value string, said func() (string, error)) {
	writes, webhookWrites := s.Writes(), s.WebhookWrites()
	s.Eventually(func() (string, error) {
		s.Run("patch", object, "--type=json", "-p", fmt.Sprintf("[{op: add, path: %s, value: %s}]", path, value))
		return said()
	}).Should(ContainSubstring("another writer keeps undoing"))
	_, name, _ := strings.Cut(object, "/")
	s.Expect(append(writes(), webhookWrites()...)).To(ContainElement(ContainSubstring(name)))
}

func expectContendedWebhooksToBeLeft(s *e2e.Scope) {
	undoUntilLeft(s, policyWebhooks, "/webhooks/0/timeoutSeconds", "29",
		s.Field("policy/pods", "{.status.conditions[*].message}"))
	// A change of the policies does not wait.
	s.Run("delete", "policy/configmaps")
	s.Eventually(s.Field(policyWebhooks, `{.webhooks[?(@.failurePolicy=="Fail")].rules[*].resources}`)).
		ShouldNot(ContainSubstring("configmaps"))
	s.Run("wait", "--for=condition=InForce", "policy/pods")

	const mutating = "mutatingwebhookconfiguration/upfront"
	bundle := s.Run("get", "validatingwebhookconfiguration/upfront", "-o", "jsonpath={.webhooks[0].clientConfig.caBundle}")
	undoUntilLeft(s, mutating, "/webhooks/0/clientConfig/caBundle", `""`, func() (string, error) {
		log, err := os.ReadFile(s.Upfront.LogFile)
		return strings.Join(regexp.MustCompile(`publishing the CA.*`).FindAllString(string(log), -1), "\n"), err
	})
	s.Run("patch", mutating, "--type=json", "-p",
		fmt.Sprintf("[{op: add, path: /webhooks/0/clientConfig/caBundle, value: %q}]", bundle))
}

func expectAContendedChildToBeLeft(s *e2e.Scope) {
	undoUntilLeft(s, "statefulset/db-standalone", "/spec/replicas", "0",
		s.Field("gts/db", "{.status.conditions[*].message}"))
}
