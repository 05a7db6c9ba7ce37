package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/webhookconfig"
)

// PublishedWebhooks names the configurations whose webhooks the API server calls.
const PublishedWebhooks = "upfront-policies"

// WebhookPaths returns the secret paths that the API server is given, the validating ones first.
func (s *Scope) WebhookPaths() (paths []string) {
	s.T.Helper()
	for _, configuration := range webhookconfig.Pair(PublishedWebhooks) {
		err := s.Client.Get(s.T.Context(), client.ObjectKeyFromObject(configuration), configuration)
		s.Expect(client.IgnoreNotFound(err)).To(Succeed())
		for _, webhook := range webhookconfig.Webhooks(configuration) {
			paths = append(paths, webhook.Path())
		}
	}
	return paths
}

// WebhookPath returns a secret path of a handler such as "/validate", for the kinds of an API group.
func (s *Scope) WebhookPath(handler, group string) string {
	s.T.Helper()
	var found []string
	s.Eventually(s.WebhookPaths).
		Should(ContainElement(Or(HavePrefix(handler+"/"+group+"/"), HavePrefix(handler+"/any/")), &found))
	return found[0]
}

// SkipValidation keeps upfront's validating webhooks from being called, so that a test can store and stamp what an
// earlier release admitted. That and its undoing take a moment to work. Tests that use it must not be parallel.
func (s *Scope) SkipValidation() (restore func()) {
	s.T.Helper()
	return s.skip("validatingwebhookconfiguration/upfront")
}

// SkipAdmission is SkipValidation for the mutating webhooks too, so that what is stored has no stamp.
func (s *Scope) SkipAdmission() (restore func()) {
	s.T.Helper()
	// Nothing may be stamped while nothing is validated.
	restoreMutation := s.skip("mutatingwebhookconfiguration/upfront")
	restoreValidation := s.SkipValidation()
	return func() {
		restoreValidation()
		restoreMutation()
	}
}

func (s *Scope) skip(configuration string) (restore func()) {
	s.T.Helper()
	selectObjects := func(labels string) {
		var operations []string
		for i := range strings.Fields(s.Run("get", configuration, "-o", "jsonpath={.webhooks[*].name}")) {
			operations = append(operations,
				fmt.Sprintf("{op: add, path: /webhooks/%d/objectSelector/matchLabels, value: %s}", i, labels))
		}
		s.Run("patch", configuration, "--type=json", "-p", "["+strings.Join(operations, ", ")+"]")
	}
	// The next step may rest on this one, and on upfront having copied it.
	copied := s.Field(configuration+"-policies", "{..objectSelector}")
	selectObjects("{nothing: nothing}")
	s.Eventually(copied).Should(ContainSubstring("nothing"))
	return func() {
		selectObjects("{}")
		s.Eventually(copied).ShouldNot(ContainSubstring("nothing"))
	}
}
