package certs

import (
	"crypto/x509"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func bundleOf(tb testing.TB, a authorities) []byte {
	tb.Helper()
	bundle, err := a.bundle()
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return bundle
}

func TestASignerIsTrustedWellBeforeAndAfterItSigns(t *testing.T) {
	g := NewWithT(t)
	const validity, step, margin = 120 * time.Hour, time.Hour, 15
	var history []authorities
	var signers []string
	var current authorities
	for now := time.Now(); len(history) < 500; now = now.Add(step) {
		encoded, err := current.encode()
		g.Expect(err).NotTo(HaveOccurred())
		current, err = decodeAuthorities(encoded).renewed(now, validity)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(len(current)).To(BeNumerically("<=", 2))
		history, signers = append(history, current), append(signers, string(bundleOf(t, authorities{current.signer(now)})))
	}
	g.Expect(signers[len(signers)-1]).NotTo(Equal(signers[0]))
	for i, signer := range signers {
		for _, trusted := range history[max(i-margin, 0):min(i+margin, len(history))] {
			g.Expect(string(bundleOf(t, trusted))).To(ContainSubstring(signer), "hour %d", i)
		}
	}
}

func TestAnUnreadableCAIsReplaced(t *testing.T) {
	NewWithT(t).Expect(decodeAuthorities([]byte("not PEM")).renewed(time.Now(), time.Hour)).To(HaveLen(1))
}

func TestOnlyAStaleCAOfUpfrontsOwnOutdatesABundle(t *testing.T) {
	g := NewWithT(t)
	current, err := authorities{}.renewed(time.Now(), time.Hour)
	g.Expect(err).NotTo(HaveOccurred())
	replaced, err := authorities{}.renewed(time.Now(), time.Hour)
	g.Expect(err).NotTo(HaveOccurred())
	foreign, err := issue(&x509.Certificate{DNSNames: []string{"proxy"}}, nil)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(current.publishedIn(bundleOf(t, slices.Concat(authorities{foreign}, current)))).To(BeTrue())
	for _, stale := range []authorities{nil, {foreign}, replaced, slices.Concat(current, replaced)} {
		g.Expect(current.publishedIn(bundleOf(t, stale))).To(BeFalse())
	}
}

// The clock jumps from one check to the next, and each certificate must last until then.
func TestNoValiditiesAndNoChangeOfThemLeaveAGap(t *testing.T) {
	const year = 365 * 24 * time.Hour
	accepted := []SelfManaged{
		{
			CAValidity: 30 * time.Second,
			Validity:   10 * time.Second,
		},
		{CAValidity: 30 * time.Second, Validity: 30 * time.Second},
		{CAValidity: time.Hour, Validity: 59 * time.Minute},
		{CAValidity: 5 * year, Validity: 168 * time.Hour},
	}
	g := NewWithT(t)
	for _, before := range accepted {
		for _, after := range accepted {
			var known authorities
			now := time.Now()
			for _, options := range []SelfManaged{before, after} {
				// Other values come with a new replica.
				r := &rotator{SelfManaged: options, serving: &Serving{}}
				for range 60 {
					published := known
					var err error
					known, err = known.renewed(now, options.CAValidity)
					g.Expect(err).NotTo(HaveOccurred())
					r.known = known
					g.Expect(r.renewServing(t.Context(), now)).To(Succeed())
					now = now.Add(known.checkInterval(options.Validity))
					if published == nil {
						continue
					}
					// The API server may still have the bundle of the check before.
					roots := x509.NewCertPool()
					roots.AppendCertsFromPEM(bundleOf(t, published))
					g.Expect(r.serving.current.Load().Leaf.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: now})).
						Error().NotTo(HaveOccurred(), "from %+v to %+v", before, after)
				}
			}
		}
	}
}
