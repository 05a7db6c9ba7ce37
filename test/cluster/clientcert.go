package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"os"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// APIServerName is the common name of the client certificate that the API server shows to webhooks.
const APIServerName = "kube-apiserver"

// APIServerClientCA verifies that certificate.
func (c *Cluster) APIServerClientCA() ([]byte, error) { return os.ReadFile(c.file("client.crt")) }

// NewClientCertificate returns a self-signed client certificate and its key, in PEM.
func NewClientCertificate(commonName string) (certificate, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	signed, err := certutil.NewSelfSignedCACert(certutil.Config{CommonName: commonName}, private)
	if err != nil {
		return nil, nil, err
	}
	key, err = keyutil.MarshalPrivateKeyToPEM(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed.Raw}), key, err
}
