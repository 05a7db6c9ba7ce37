package certs

import (
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestAnOverdueCertificateIsServedAndToldOf(t *testing.T) {
	g, serving := NewWithT(t), &Serving{}
	load := func(age, left time.Duration) (time.Duration, error) {
		certificate, err := issue(
			&x509.Certificate{DNSNames: []string{"upfront"}, NotBefore: time.Now().Add(-age), NotAfter: time.Now().Add(left)},
			nil,
		)
		g.Expect(err).NotTo(HaveOccurred())
		pair, err := authorities{certificate}.encode()
		g.Expect(err).NotTo(HaveOccurred())
		return serving.load(&corev1.Secret{Data: map[string][]byte{corev1.TLSCertKey: pair, corev1.TLSPrivateKeyKey: pair}})
	}
	g.Expect(load(time.Hour, 3*time.Hour)).To(BeNumerically("~", 2*time.Hour, time.Minute))
	g.Expect(load(7*time.Hour, time.Hour)).Error().To(MatchError(HavePrefix("has not been renewed")))
	g.Expect(serving.load(&corev1.Secret{})).Error().To(MatchError(HavePrefix("cannot be used")))
	g.Expect(serving.Ready(nil)).To(Succeed())

	_, err := load(7*time.Hour, -time.Hour)
	serving.setDelay(err)
	g.Expect(serving.Ready(nil)).To(MatchError(HavePrefix("the serving certificate has expired: has not been renewed")))
}
