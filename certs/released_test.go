package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// releasedAuthority is a CA as the first release stores it, which used only the standard library.
func releasedAuthority(g Gomega, created time.Time, validity time.Duration) (certificate, key []byte) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "upfront-ca", SerialNumber: rand.Text()},
		NotBefore: created.Add(-5 * time.Minute), NotAfter: created.Add(validity),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}
	certificate, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	g.Expect(err).NotTo(HaveOccurred())
	key, err = x509.MarshalPKCS8PrivateKey(private)
	g.Expect(err).NotTo(HaveOccurred())
	return pem.EncodeToMemory(
			&pem.Block{Type: "CERTIFICATE", Bytes: certificate},
		), pem.EncodeToMemory(
			&pem.Block{Type: "PRIVATE KEY", Bytes: key},
		)
}

// Replicas of two releases run side by side, and would overwrite each other if a byte differed.
func TestAReleasedSecretInMidRotationIsKeptByteForByte(t *testing.T) {
	g, now := NewWithT(t), time.Now()
	const validity = 30 * time.Hour
	older, olderKey := releasedAuthority(g, now.Add(-21*time.Hour), validity)
	newer, newerKey := releasedAuthority(g, now.Add(-time.Hour), validity)
	stored := slices.Concat(older, olderKey, newer, newerKey)

	known, err := decodeAuthorities(stored).renewed(now, validity)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(known.encode()).To(Equal(stored))
	g.Expect(known.bundle()).To(Equal(slices.Concat(older, newer)))

	r := &rotator{SelfManaged: SelfManaged{DNSName: "upfront.svc", Validity: time.Hour}, serving: &Serving{}, known: known}
	g.Expect(r.renewServing(t.Context(), now)).To(Succeed())
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(older)
	g.Expect(r.serving.current.Load().Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "upfront.svc"})).To(HaveLen(1))
}
