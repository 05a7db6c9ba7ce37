package certs

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"slices"
	"time"

	"github.com/cert-manager/cert-manager/pkg/util/pki"
	certutil "k8s.io/client-go/util/cert"
)

const authorityName = "upfront-ca"

// backdate allows for an API server whose clock is behind.
const backdate = 5 * time.Minute

// authorities are the CAs in use, oldest first. There are two during a rotation:
// the new one is trusted for a while before it signs, and the old until it expires.
type authorities []*tls.Certificate

// renewed drops the expired CAs, and adds one if the newest is due.
func (a authorities) renewed(now time.Time, validity time.Duration) (authorities, error) {
	a = slices.DeleteFunc(slices.Clone(a), func(ca *tls.Certificate) bool { return now.After(ca.Leaf.NotAfter) })
	if len(a) > 0 && !due(a[len(a)-1].Leaf, now) {
		return a, nil
	}
	ca, err := issue(&x509.Certificate{
		Subject:   pkix.Name{CommonName: authorityName, SerialNumber: rand.Text()},
		NotBefore: now.Add(-backdate), NotAfter: now.Add(validity),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	return append(a, ca), err
}

// signer moves on to a new CA halfway between its creation and the old one's expiry.
func (a authorities) signer(now time.Time) *tls.Certificate {
	signer := a[0]
	for _, next := range a[1:] {
		if created := issued(next.Leaf); now.Sub(created) >= signer.Leaf.NotAfter.Sub(created)/2 {
			signer = next
		}
	}
	return signer
}

// checkInterval follows the CAs that are stored, which may be shorter-lived than those now asked for.
func (a authorities) checkInterval(validity time.Duration) time.Duration {
	const checksPerLife = 20
	for _, ca := range a {
		validity = min(validity, ca.Leaf.NotAfter.Sub(issued(ca.Leaf)))
	}
	return min(max(validity, time.Second)/checksPerLife, time.Hour)
}

func issued(certificate *x509.Certificate) time.Time { return certificate.NotBefore.Add(backdate) }

// due is true from when cert-manager would renew a certificate, which is after two thirds of its life.
func due(certificate *x509.Certificate, now time.Time) bool {
	renewal, err := pki.RenewalTime(issued(certificate), certificate.NotAfter, nil, nil, nil)
	return err != nil || !now.Before(renewal.Time)
}

// issue signs template with parent, or with its own key if parent is nil.
func issue(template *x509.Certificate, parent *tls.Certificate) (*tls.Certificate, error) {
	key, err := pki.GenerateECPrivateKey(pki.ECCurve256)
	if err != nil {
		return nil, err
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	_, leaf, err := pki.SignCertificate(template, parent.Leaf, key.Public(), parent.PrivateKey)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: key, Leaf: leaf}, nil
}

// bundle is what the API server must trust.
func (a authorities) bundle() ([]byte, error) {
	var certificates []*x509.Certificate
	for _, ca := range a {
		certificates = append(certificates, ca.Leaf)
	}
	return certutil.EncodeCertificates(certificates...)
}

// publishedIn reports whether bundle has these CAs and no other of upfront's. Other writers' do not count.
func (a authorities) publishedIn(bundle []byte) bool {
	trusted, err := pki.DecodeX509CertificateSetBytes(bundle)
	for _, ca := range a {
		if !slices.ContainsFunc(trusted, ca.Leaf.Equal) {
			return false
		}
		trusted = slices.DeleteFunc(trusted, ca.Leaf.Equal)
	}
	isOurs := func(c *x509.Certificate) bool { return c.Subject.CommonName == authorityName }
	return err == nil && !slices.ContainsFunc(trusted, isOurs)
}

// encode writes each certificate followed by its key.
func (a authorities) encode() ([]byte, error) {
	var encoded []byte
	for _, ca := range a {
		certificate, certificateErr := pki.EncodeX509(ca.Leaf)
		key, keyErr := pki.EncodePKCS8PrivateKey(ca.PrivateKey)
		if err := errors.Join(certificateErr, keyErr); err != nil {
			return nil, err
		}
		encoded = slices.Concat(encoded, certificate, key)
	}
	return encoded, nil
}

// decodeAuthorities stops at what it cannot read. Renewal then replaces that.
func decodeAuthorities(encoded []byte) authorities {
	var a authorities
	for {
		_, rest := pem.Decode(encoded)
		_, rest = pem.Decode(rest)
		pair := encoded[:len(encoded)-len(rest)]
		ca, err := tls.X509KeyPair(pair, pair)
		if err != nil {
			return a
		}
		a = append(a, &ca)
		encoded = rest
	}
}
