package deployment_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const keySecret = "secret/upfront-key"

// logs returns a function that reads what all replicas have logged.
func logs(s *e2e.Scope) func() string {
	return func() string {
		names, err := filepath.Glob(filepath.Join(s.Dir, "upfront-*.log"))
		s.Expect(err).NotTo(HaveOccurred())
		var all strings.Builder
		for _, name := range names {
			text, err := os.ReadFile(name)
			s.Expect(err).NotTo(HaveOccurred())
			all.Write(text)
		}
		return all.String()
	}
}

func expectTheKeyToLast(s *e2e.Scope) {
	s.Expect(s.Install(s.T.Context())).To(Succeed())
	proxy, err := s.StartProxy(s.T.Context())
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(proxy.Close)
	s.Upfront, err = s.StartReplica(s.T.Context(), "--kubeconfig="+proxy.Kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	s.AwaitLeader([]*cluster.Replica{s.Upfront})
	own := s.In(s.T, cluster.Namespace)
	key := own.Field(keySecret, "{.data.key}")
	original := own.Run("get", keySecret, "-o", "jsonpath={.data.key}")

	s.T.Log("A deleted key is restored")
	own.Run("delete", keySecret, "--wait=false")
	s.Eventually(key).Should(Equal(original))
	s.Eventually(logs(s)).Should(ContainSubstring("Restored the deleted key"))

	// While this fault holds, the running replica cannot restore the key.
	noCreates := func(w http.ResponseWriter, r *http.Request, apiServer http.Handler) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/secrets") {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			apiServer.ServeHTTP(w, r)
		}
	}
	s.T.Log("A replaced key is reported, and deleting it brings back the old one")
	heal := proxy.Inject(noCreates)
	own.Run("delete", keySecret)
	own.Run("create", "secret", "generic", "upfront-key", "--from-literal=key="+strings.Repeat("other", 8))
	replaced := func() float64 { return s.Metric(s.T, "upfront_key_replaced") }
	s.Eventually(replaced).Should(Equal(1.0))
	s.Eventually(logs(s)).Should(ContainSubstring("The key was replaced"))
	heal()
	own.Run("delete", keySecret, "--wait=false")
	s.Eventually(key).Should(Equal(original))
	s.Eventually(replaced).Should(BeZero())

	s.T.Log("A replica that starts in the gap waits")
	heal = proxy.Inject(noCreates)
	own.Run("delete", keySecret)
	var second *cluster.Replica
	started := make(chan error, 1)
	go func() {
		var err error
		second, err = s.StartReplica(s.T.Context())
		started <- err
	}()
	s.Eventually(logs(s)).Should(ContainSubstring("Waiting for a running replica to restore the key"))
	heal()
	s.Eventually(started).Should(Receive(Succeed()))
	s.Expect(key()).To(Equal(original))

	s.T.Log("With no replica left, a new key is made")
	s.Upfront.Kill()
	second.Kill()
	own.Run("delete", keySecret)
	s.Upfront = startReplica(s)
	s.Expect(key()).NotTo(BeElementOf("", original))
	s.Expect(strings.Count(logs(s)(), "Created a new key")).To(Equal(2))
	s.Expect(logs(s)()).NotTo(ContainSubstring(original))
	s.AwaitLeader([]*cluster.Replica{s.Upfront})
	s.Expect(s.AwaitWebhooks(s.T.Context())).To(Succeed())
}
