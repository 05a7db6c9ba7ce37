// Package certs keeps the webhooks' serving certificate current, from
// cert-manager or from a CA that upfront manages itself. Both read their Secret
// through the API: a mounted one lags by up to 90 seconds.
package certs

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"upfront.dev/upfront/internal/metrics"
)

const controllerName = "certificate"

var errNotLoaded = errors.New("no serving certificate yet")

// Serving holds the current certificate. The zero value has none.
type Serving struct {
	current atomic.Pointer[tls.Certificate]
	// delay says why the next certificate has not arrived.
	delay atomic.Pointer[error]
}

// GetCertificate suits tls.Config.
func (s *Serving) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := s.current.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errNotLoaded
}

// Ready is a readiness check. Its error says what holds the certificate up.
func (s *Serving) Ready(*http.Request) error {
	certificate, err := s.GetCertificate(nil)
	if err == nil && time.Now().After(certificate.Leaf.NotAfter) {
		err = errors.New("the serving certificate has expired")
	}
	if delay := s.delay.Load(); err != nil && delay != nil {
		return fmt.Errorf("%w: %w", err, *delay)
	}
	return err
}

// setDelay reports whether the reason is news.
func (s *Serving) setDelay(reason error) bool {
	before := s.delay.Swap(&reason)
	return before == nil || (*before).Error() != reason.Error()
}

func (s *Serving) set(certificate *tls.Certificate) {
	s.current.Store(certificate)
	metrics.CertificateExpiry.WithLabelValues("serving").Set(float64(certificate.Leaf.NotAfter.Unix()))
}
