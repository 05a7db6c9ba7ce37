package serve

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	certutil "k8s.io/client-go/util/cert"
)

// selfSigned returns a certificate that is its own CA.
func selfSigned(g Gomega, commonName string) *tls.Certificate {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: commonName}, DNSNames: []string{commonName}, NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	g.Expect(err).NotTo(HaveOccurred())
	leaf, err := x509.ParseCertificate(der)
	g.Expect(err).NotTo(HaveOccurred())
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}
}

func trust(g Gomega, file string, clients ...*tls.Certificate) {
	var leaves []*x509.Certificate
	for _, client := range clients {
		leaves = append(leaves, client.Leaf)
	}
	text, err := certutil.EncodeCertificates(leaves...)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(file, text, 0o600)).To(Succeed())
}

// caller makes a request on a new connection, and returns the protocol that was agreed.
type caller func(client *tls.Certificate, maxVersion uint16) (string, error)

func listen(t *testing.T, options Options) caller {
	t.Helper()
	serving := selfSigned(NewWithT(t), name)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	// The webhook server starts from a configuration that offers HTTP/2.
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*serving}, NextProtos: []string{"h2"}}
	configureTLS(server.TLS, options)
	server.StartTLS()
	t.Cleanup(server.Close)

	roots := x509.NewCertPool()
	roots.AddCert(serving.Leaf)
	return func(client *tls.Certificate, maxVersion uint16) (string, error) {
		transport := &http.Transport{ForceAttemptHTTP2: true, DisableKeepAlives: true, TLSClientConfig: &tls.Config{
			RootCAs: roots, ServerName: name, MinVersion: tls.VersionTLS10, MaxVersion: maxVersion,
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return client, nil },
		}}
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		if err != nil {
			return "", err
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		return response.TLS.NegotiatedProtocol, response.Body.Close()
	}
}

var noCertificate = &tls.Certificate{}

func TestTheWebhooksSpeakHTTP1OverTLS12OrLater(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	call := listen(t, Options{})
	g.Expect(call(noCertificate, tls.VersionTLS13)).To(Equal("http/1.1"))
	g.Expect(call(noCertificate, tls.VersionTLS12)).To(Equal("http/1.1"))
	g.Expect(call(noCertificate, tls.VersionTLS11)).Error().To(MatchError(ContainSubstring("protocol version")))
}

func TestAClientNeedsATrustedCertificateForAListedName(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	listed, unlisted, untrusted := selfSigned(g, "apiserver"), selfSigned(g, "other"), selfSigned(g, "apiserver")
	file := filepath.Join(t.TempDir(), "ca.crt")
	trust(g, file, listed, unlisted)

	call := listen(t, Options{ClientCAFile: file, ClientNames: []string{"apiserver"}})
	g.Expect(call(listed, tls.VersionTLS13)).To(Equal("http/1.1"))
	for _, client := range []*tls.Certificate{noCertificate, unlisted, untrusted} {
		g.Expect(call(client, tls.VersionTLS13)).Error().To(HaveOccurred())
	}
	g.Expect(listen(t, Options{ClientCAFile: file})(unlisted, tls.VersionTLS13)).To(Equal("http/1.1"))
}

func TestTheClientCAMayBeRotated(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	before, after := selfSigned(g, "before"), selfSigned(g, "after")
	file := filepath.Join(t.TempDir(), "ca.crt")
	trust(g, file, before)
	call := listen(t, Options{ClientCAFile: file})
	g.Expect(call(before, tls.VersionTLS13)).To(Equal("http/1.1"))

	trust(g, file, after)
	g.Expect(call(after, tls.VersionTLS13)).To(Equal("http/1.1"))
	g.Expect(call(before, tls.VersionTLS13)).Error().To(HaveOccurred())

	g.Expect(os.Remove(file)).To(Succeed())
	g.Expect(call(after, tls.VersionTLS13)).Error().To(HaveOccurred())
}

func TestAnUnusableAddressOrClientCAStopsTheStart(t *testing.T) {
	t.Parallel()
	absent := filepath.Join(t.TempDir(), "ca.crt")
	for message, options := range map[string]Options{
		`--webhook-address: "9443" is not host:port`:   {WebhookAddress: "9443"},
		`--webhook-address: ":https" is not host:port`: {WebhookAddress: ":https"},
		"--client-ca-file: ":                           {WebhookAddress: ":9443", ClientCAFile: absent},
	} {
		NewWithT(t).Expect(newWebhookServer(options, nil, nil)).Error().To(MatchError(HavePrefix(message)))
	}
}
