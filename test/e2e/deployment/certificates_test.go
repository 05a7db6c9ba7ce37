package deployment_test

import (
	"context"
	"crypto/tls"
	"net/http"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// seen holds the serial numbers of the certificates that a replica has shown, and of their CAs.
type seen struct {
	mu          sync.Mutex
	leaves, cas sets.Set[string]
}

func (s *seen) counts() [2]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return [2]int{len(s.leaves), len(s.cas)}
}

// handshakes keeps opening connections, since the API server's long-lived ones would hide a bad certificate.
func handshakes(s *e2e.Scope, replica *cluster.Replica) (*seen, func()) {
	shown := &seen{leaves: sets.New[string](), cas: sets.New[string]()}
	return shown, s.Continuously(func(ctx context.Context, _ int) error {
		config, err := s.WebhookTLS(ctx)
		if err != nil {
			return err
		}
		conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", replica.WebhookAddress)
		if err != nil {
			return err
		}
		shown.mu.Lock()
		defer shown.mu.Unlock()
		for _, chain := range conn.(*tls.Conn).ConnectionState().VerifiedChains {
			shown.leaves.Insert(chain[0].SerialNumber.String())
			shown.cas.Insert(chain[1].SerialNumber.String())
		}
		return conn.Close()
	})
}

func TestTheSelfManagedCARotatesItsLeavesAndItself(t *testing.T) {
	s := newCluster(t)
	deploy(s, "--set", "certificates.caValidity=54s,certificates.validity=21s")
	first, stopFirst := handshakes(s, s.Upfront)
	second, stopSecond := handshakes(s, startReplica(s))
	stopApplies := applies(s)
	firstCA := s.Run("get", "validatingwebhookconfiguration/upfront", "-o",
		"jsonpath={.webhooks[0].clientConfig.caBundle}")

	s.Run("delete", "secret", "upfront-ca", "--namespace", cluster.Namespace)
	for _, shown := range []*seen{first, second} {
		s.Eventually(shown.counts).Should(HaveExactElements(BeNumerically(">=", 3), BeNumerically(">=", 2)))
	}
	s.Eventually(s.Field("validatingwebhookconfiguration/upfront", "{.webhooks[0].clientConfig.caBundle}")).
		ShouldNot(HavePrefix(firstCA[:200]), "the expired CA leaves the bundle")
	stopFirst()
	stopSecond()
	stopApplies()
	s.Expect(s.Metric(t, `upfront_certificate_expiry_timestamp_seconds\{certificate="serving"`)).
		To(BeNumerically(">", time.Now().Unix()))
}

func expectClientCertificatesToBeChecked(s *e2e.Scope) {
	own := s.In(s.T, cluster.Namespace)
	apiServerCA, err := s.APIServerClientCA()
	s.Expect(err).NotTo(HaveOccurred())
	clientCertificate := func(name string) ([]byte, []tls.Certificate) {
		certificate, key, err := cluster.NewClientCertificate(name)
		s.Expect(err).NotTo(HaveOccurred())
		pair, err := tls.X509KeyPair(certificate, key)
		s.Expect(err).NotTo(HaveOccurred())
		return certificate, []tls.Certificate{pair}
	}
	tenantCA, tenant := clientCertificate("tenant")
	proberCA, prober := clientCertificate("prober")
	_, impostor := clientCertificate(cluster.APIServerName)
	own.Run("create", "configmap", "clients",
		"--from-literal=ca.crt="+string(apiServerCA)+string(tenantCA)+string(proberCA))
	deploy(s, "--set", "clientAuth.caConfigMap=clients,clientAuth.names={prober,"+cluster.APIServerName+"}")
	s.Apply(db("db", base))

	call := func(certificates []tls.Certificate) (protocol string, err error) {
		config, err := s.WebhookTLS(s.T.Context())
		s.Expect(err).NotTo(HaveOccurred())
		config.Certificates = certificates
		request, err := http.NewRequestWithContext(s.T.Context(), http.MethodPost,
			"https://"+s.Upfront.WebhookAddress+"/validate", nil)
		s.Expect(err).NotTo(HaveOccurred())
		response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			return "", err
		}
		return response.TLS.NegotiatedProtocol, response.Body.Close()
	}
	s.Expect(call(prober)).To(Equal("http/1.1"))
	for _, certificates := range [][]tls.Certificate{nil, tenant, impostor} {
		s.Expect(call(certificates)).Error().To(HaveOccurred())
	}
}
