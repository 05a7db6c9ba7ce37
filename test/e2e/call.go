package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/cluster"
)

// WebhookTLS returns the TLS settings with which the API server would call now.
func (s *Scope) WebhookTLS(ctx context.Context) (*tls.Config, error) {
	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	if err := s.Client.Get(ctx, client.ObjectKey{Name: PublishedWebhooks}, &configuration); err != nil {
		return nil, err
	}
	config := &tls.Config{
		ServerName: "upfront." + cluster.Namespace + ".svc", RootCAs: x509.NewCertPool(),
		NextProtos: []string{"h2", "http/1.1"},
	}
	config.RootCAs.AppendCertsFromPEM(configuration.Webhooks[0].ClientConfig.CABundle)
	return config, nil
}

// Call posts a review straight to a replica's webhook port, as any pod could.
func (s *Scope) Call(replica *cluster.Replica, path, review string) (*httptest.ResponseRecorder, error) {
	config, err := s.WebhookTLS(s.T.Context())
	if err != nil {
		return nil, err
	}
	url := "https://" + replica.WebhookAddress + path
	request, err := http.NewRequestWithContext(s.T.Context(), http.MethodPost, url, strings.NewReader(review))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply := httptest.NewRecorder()
	reply.WriteHeader(response.StatusCode)
	_, err = io.Copy(reply, response.Body)
	return reply, err
}
