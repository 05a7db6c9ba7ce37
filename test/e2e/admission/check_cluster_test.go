package admission_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/test/claims"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/webhooks/facts"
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

func TestAnInputReplacesTheClustersObjectEvenIfItIsNoLongerSelected(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	const service = `{apiVersion: v1, kind: Service, metadata: {name: a},
  spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}`
	deployment := func(name, label string) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {paused: true,
  selector: {matchLabels: {name: %[1]s}}, template: {metadata: {labels: {name: %[1]s, app: %s}},
    spec: {containers: [{name: a, image: a, ports: [{name: metrics, containerPort: 80}]}]}}}}`, name, label)
	}
	found := func(manifests ...string) []finding {
		findings, _ := check(s, strings.Join(manifests, "\n---\n"), "--cluster")
		return findings
	}
	lacksThePort := ContainElement(HaveField("Rule", "target-port"))
	s.Apply(deployment("stored", "web"))
	s.Expect(found(service)).To(lacksThePort)
	s.Expect(found(service, deployment("another", "other"))).To(lacksThePort)
	s.Expect(found(service, deployment("stored", "other"))).NotTo(lacksThePort)
}

func TestAClusterIsListedOnceWhateverIsSelectedFromIt(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("create", "rolebinding", "lister", "--clusterrole=cluster-admin", "--user=lister")
	s.Eventually(s.Try).WithArguments("", "auth", "can-i", "list", "configmaps", "--as=lister").Should(Equal("yes"))
	for _, name := range []string{"a", "b"} {
		s.Apply(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {app: %[1]s}}}", name))
	}
	user := newTenant(s, "lister")
	cluster, err := offline.Connect(t.Context(), user)
	s.Expect(err).NotTo(HaveOccurred())
	source := facts.Memoize(cluster)
	for _, name := range []string{"a", "b"} {
		need := contract.ObjectNeed(contract.ConfigMapKind, s.Namespace, "")
		need.Selector = fmt.Appendf(nil, `{"app": %q}`, name)
		s.Expect(source.Objects(t.Context(), need)).
			To(HaveField("Items", ConsistOf(HaveKeyWithValue("metadata", HaveKeyWithValue("name", name)))))
	}
	s.Expect(user.reads).To(HaveKeyWithValue("/api/v1/namespaces/"+s.Namespace+"/configmaps", 1))
}

// tenant is a kubeconfig that acts as a user, and records its requests by their paths.
type tenant struct {
	kubeconfig

	name  string
	mu    sync.Mutex
	posts []string
	reads map[string]int
}

func newTenant(s *e2e.Scope, name string) *tenant {
	return &tenant{name: name, reads: map[string]int{}, kubeconfig: clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		&clientcmd.ClientConfigLoadingRules{ExplicitPath: s.Kubeconfig}, &clientcmd.ConfigOverrides{})}
}

type kubeconfig = clientcmd.ClientConfig

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (u *tenant) ClientConfig() (*rest.Config, error) {
	config := rest.CopyConfig(suite.Config)
	config.Impersonate.UserName = u.name
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			u.mu.Lock()
			if request.Method == http.MethodGet {
				u.reads[request.URL.Path]++
			} else {
				u.posts = append(u.posts, request.URL.Path)
			}
			u.mu.Unlock()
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

	user := newTenant(s, "reader")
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
