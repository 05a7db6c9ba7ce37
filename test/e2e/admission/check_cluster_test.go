package admission_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/claims"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

func TestClusterSuppliesFactsAndStoredObjects(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	errors := func(manifest string) []string {
		findings, _ := check(s, manifest, "--cluster")
		s.Expect(findings).NotTo(ContainElement(HaveField("Rule", "not-checked")))
		return rules(findings, "error")
	}
	s.Expect(errors(db(tls))).To(And(HaveLen(1), ConsistOf(told(s.Refused(db(tls)), "  "))))
	s.Expect(errors(db(tls) + "---\n" + secret("stringData: {tls.crt: a, tls.key: a}"))).To(BeEmpty())
	s.Expect(s.Run("get", "gts,secrets", "-o", "name")).To(BeEmpty())

	s.Apply(secret("stringData: {tls.crt: a}"))
	s.Expect(errors(db(tls))).To(ConsistOf("secret-key spec.tls.secretName"))
	s.Apply(db(wal))
	s.Expect(errors(db(""))).To(ConsistOf("claim-immutable spec.wal.raftEngine.fs"))
}

// tenant is a kubeconfig that acts as a user, and records every request that is not a read.
type tenant struct {
	kubeconfig

	name  string
	mu    sync.Mutex
	posts []string
}

type kubeconfig = clientcmd.ClientConfig

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (u *tenant) ClientConfig() (*rest.Config, error) {
	config := rest.CopyConfig(suite.Config)
	config.Impersonate.UserName = u.name
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				u.mu.Lock()
				u.posts = append(u.posts, request.URL.Path)
				u.mu.Unlock()
			}
			return next.RoundTrip(request)
		})
	})
	return config, nil
}

func TestClusterWritesNothingAndUsesTheUsersOwnRights(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	resource := s.InstallCRD("example.com/v1", "Claim")
	s.Apply(claims.Claim("stored", "shop"))
	s.Run("create", "role", "reader", "--verb=get,list", "--resource="+resource)
	s.Run("create", "rolebinding", "reader", "--role=reader", "--user=reader")
	s.Eventually(func() (string, error) {
		return s.Try("", "auth", "can-i", "list", resource, "--as=reader")
	}).Should(Equal("yes"))

	user := &tenant{name: "reader", kubeconfig: clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		&clientcmd.ClientConfigLoadingRules{ExplicitPath: s.Kubeconfig}, &clientcmd.ConfigOverrides{})}
	cluster, err := offline.Connect(t.Context(), user)
	s.Expect(err).NotTo(HaveOccurred())
	run := func(text string, guards *guards.Set) *offline.Result {
		inputs := manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
		return offline.Run(t.Context(), inputs, offline.Options{Namespace: s.Namespace, Cluster: cluster, Guards: guards})
	}

	result := run(claims.Claim("new", "shop")+"  nodes: true\n", claims.Guards(t))
	s.Expect(result.Verdicts).
		To(ConsistOf(HaveField("Findings", ConsistOf(HaveField("Rule", "host-taken"), HaveField("Rule", "access")))))
	result = run(claims.Claim("new", "shop"), guards.New(nil, nil, nil))
	s.Expect(result.Unchecked).To(ConsistOf(HavePrefix("the schema of Claim, whose CRD you may not read")))
	// A read that fails is no verdict.
	result = run(db(""), guards.New(builtin.Guards(), nil, nil))
	s.Expect(result.Problems).To(ConsistOf(HaveField("Message", ContainSubstring("forbidden"))))
	s.Expect(user.posts).To(ConsistOf(HaveSuffix("/selfsubjectreviews"), HaveSuffix("/selfsubjectaccessreviews")))
}
