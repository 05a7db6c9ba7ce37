package deployment_test

import (
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// faultyReview would draw a refusal, a read of a Secret and an Event in a name that the caller has made up.
const faultyReview = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
	"uid": "1", "operation": "CREATE", "namespace": "default", "userInfo": {"username": "made-up"}, "object": {
		"apiVersion": "greptime.io/v1alpha1", "kind": "GreptimeDBStandalone",
		  "metadata": {"name": "db", "namespace": "default"},
		"spec": {"base": {"main": {"image": "greptime/greptimedb:v1.1.4"}}, "httpPort": 4000, "rpcPort": 4000,
			"objectStorage": {"s3": {"bucket": "b", "region": "r", "root": "x", "secretName": "asked-for"}}}}}}`

func TestOnlyTheAPIServerIsAnswered(t *testing.T) {
	s := newCluster(t)
	s.Expect(s.Sync(t.Context(), s.Root)).To(Succeed())
	s.Upfront = startReplica(s)
	s.Expect(s.AwaitWebhooks(t.Context())).To(Succeed())
	s.Apply(configMapPolicy)
	s.Run("wait", "--for=condition=InForce", "policy/configmaps")

	// They share the cluster, and the last two replace upfront.
	runInOrder(t, s, []subtest{
		{"another caller learns and causes nothing", expectStrangersToBeTurnedAway},
		{"a self-healing tool finds nothing to heal", expectNoDrift},
		{"an outage ends the paths that it has shown", expectAnOutageToEndItsPaths},
		{"no request fails while the paths change", expectSeamlessRotation},
	})
}

func expectStrangersToBeTurnedAway(s *e2e.Scope) {
	secret, paths := s.WebhookPath("/validate", "greptime.io"), s.WebhookPaths()
	tokens := sets.New[string]()
	guesses := []string{
		"/", path.Dir(secret) + "/", secret[:len(secret)-1], secret + "/", strings.Replace(secret, "greptime.io", "any", 1),
	}
	for _, known := range paths {
		tokens.Insert(path.Base(known))
		guesses = append(guesses, path.Dir(path.Dir(path.Dir(known))))
		if known != secret {
			guesses = append(guesses, path.Join(path.Dir(secret), path.Base(known)))
		}
	}
	s.Expect(tokens).To(HaveLen(len(paths)), "each webhook has a path of its own")
	s.Expect(guesses).To(ContainElements("/mutate", "/validate", "/policies/mutate", "/policies/enforce",
		"/catalog/validate", "/catalog/in-use"))

	requests := s.Requests()
	for _, guess := range guesses {
		s.Expect(s.Call(s.Upfront, guess, faultyReview)).
			To(And(HaveHTTPStatus(http.StatusNotFound), HaveHTTPBody("404 page not found\n")), guess)
	}
	s.Expect(s.Metric(s.T, "upfront_unknown_callers_total")).To(BeNumerically(">=", len(guesses)))
	s.Expect(s.Call(s.Upfront, s.WebhookPath("/validate", "cozystack.io"), faultyReview)).
		To(HaveHTTPBody(ContainSubstring("only for the group cozystack.io")))
	effect := ContainElement(HaveField("RequestURI", MatchRegexp("asked-for|namespaces/default/events")))
	s.Consistently(requests).ShouldNot(effect)

	s.Expect(s.Call(s.Upfront, secret, faultyReview)).To(HaveHTTPBody(ContainSubstring("[port-clash]")))
	s.Eventually(requests).Should(effect, "the same review, at the path that the API server has")

	metrics, err := s.Upfront.Metrics(s.T.Context())
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(metrics + logs(s)()).NotTo(MatchRegexp(strings.Join(sets.List(tokens), "|")))
	s.Run("create", "clusterrolebinding", "tenant", "--clusterrole=admin", "--user=tenant")
	_, err = s.Try("", "get", webhooks, "--as=tenant")
	s.Expect(err).To(MatchError(ContainSubstring("forbidden")))
}

func expectNoDrift(s *e2e.Scope) {
	versions := s.Field(webhooks, "{.items[*].metadata.resourceVersion}")
	before, err := versions()
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(s.Sync(s.T.Context(), s.Root)).To(Succeed())
	s.Expect(versions()).To(Equal(before))

	// Argo CD applies on the client's side by default. The first such apply only adds its annotation.
	s.Run("apply", "-k", "config")
	s.Expect(s.Run("diff", "-k", "config")).To(BeEmpty())
	s.Expect(s.Refused(db("db", base+", rpcPort: 4000"))).To(ContainSubstring("[port-clash]"))
}

func expectAnOutageToEndItsPaths(s *e2e.Scope) {
	var shown string
	s.Restart(s.T, func() {
		output, _ := s.Try(db("db", base), "apply", "-f", "-")
		shown = regexp.MustCompile(`/mutate/[^?]+`).FindString(output)
		s.Expect(s.WebhookPaths()).To(ContainElement(shown))
	})
	s.Eventually(s.Call).WithArguments(s.Upfront, shown, faultyReview).Should(HaveHTTPStatus(http.StatusNotFound))
}

func expectSeamlessRotation(s *e2e.Scope) {
	own := s.In(s.T, cluster.Namespace)
	// The restarted replica does without the Lease, and so would publish beside the leader.
	s.Upfront.Kill()
	s.Upfront = startReplica(s)
	startReplica(s)
	s.Expect(s.AwaitWebhooks(s.T.Context())).To(Succeed())
	stop := applies(s)
	for _, change := range []func(){
		func() { own.Run("delete", "secret/upfront-paths", "--wait=false") },
		func() {
			own.Run("patch", "secret/upfront-paths", "-p",
				`{"stringData": {"current": "`+strings.Repeat("a", 32)+`", "next": "`+strings.Repeat("b", 32)+`"}}`)
		},
	} {
		before := s.WebhookPaths()
		change()
		s.Eventually(s.WebhookPaths).ShouldNot(ContainElement(BeElementOf(before)))
	}

	s.Expect(s.StartReplica(s.T.Context(), "--path-validity=10s")).Error().NotTo(HaveOccurred())
	// One change is for its start, and the other is its timer's.
	for range 2 {
		before := s.WebhookPaths()
		s.Eventually(s.WebhookPaths).ShouldNot(ContainElement(BeElementOf(before)))
	}
	stop()
}
