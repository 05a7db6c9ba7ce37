package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// Requests returns a function that lists the requests that upfront has made since this call.
func (s *Scope) Requests() func() []auditv1.Event {
	s.T.Helper()
	complete := func() []byte {
		log, err := os.ReadFile(s.AuditLog())
		s.Expect(err).NotTo(HaveOccurred())
		return log[:bytes.LastIndexByte(log, '\n')+1]
	}
	start := len(complete())
	return func() []auditv1.Event {
		var events []auditv1.Event
		for line := range bytes.Lines(complete()[start:]) {
			var event auditv1.Event
			s.Expect(json.Unmarshal(line, &event)).To(Succeed())
			events = append(events, event)
		}
		return events
	}
}

// Writes is Requests for what could change the namespace or a cluster-scoped object, each as "verb URI".
// Dry-runs and reviews change nothing, and the webhooks' paths change at times of their own.
func (s *Scope) Writes() func() []string {
	s.T.Helper()
	return s.writes(func(target *auditv1.ObjectReference) bool {
		return (target.Namespace == "" || target.Namespace == s.Namespace) && target.Name != PublishedWebhooks
	})
}

// WebhookWrites is Writes for the webhook configurations.
func (s *Scope) WebhookWrites() func() []string {
	s.T.Helper()
	return s.writes(func(r *auditv1.ObjectReference) bool { return r.APIGroup == "admissionregistration.k8s.io" })
}

func (s *Scope) writes(counts func(*auditv1.ObjectReference) bool) func() []string {
	s.T.Helper()
	requests := s.Requests()
	return func() []string {
		var writes []string
		for _, event := range requests() {
			target := event.ObjectRef
			if target != nil && counts(target) && !slices.Contains([]string{"get", "list", "watch"}, event.Verb) &&
				!strings.Contains(event.RequestURI, "dryRun=All") && !strings.HasSuffix(target.Resource, "reviews") {
				writes = append(writes, event.Verb+" "+event.RequestURI)
			}
		}
		return writes
	}
}
