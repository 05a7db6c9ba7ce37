package serve

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"

	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"upfront.dev/upfront/certs"
)

func newWebhookServer(options Options, serving *certs.Serving, mux *http.ServeMux) (webhook.Server, error) {
	host, portText, splitErr := net.SplitHostPort(options.WebhookAddress)
	port, portErr := strconv.Atoi(portText)
	if splitErr != nil || portErr != nil {
		return nil, fmt.Errorf("--webhook-address: %q is not host:port", options.WebhookAddress)
	}
	if options.ClientCAFile != "" {
		if _, err := certutil.NewPool(options.ClientCAFile); err != nil {
			return nil, fmt.Errorf("--client-ca-file: %w", err)
		}
	}
	configure := []func(*tls.Config){func(config *tls.Config) {
		config.GetCertificate = serving.GetCertificate
		configureTLS(config, options)
	}}
	return webhook.NewServer(webhook.Options{Host: host, Port: port, TLSOpts: configure, WebhookMux: mux}), nil
}

func configureTLS(config *tls.Config, options Options) {
	config.MinVersion = tls.VersionTLS12
	// The API server speaks HTTP/1.1 to Services, and HTTP/2 would add its rapid-reset attack.
	config.NextProtos = []string{"http/1.1"}
	if options.ClientCAFile == "" {
		return
	}
	base := config.Clone()
	base.ClientAuth = tls.RequireAndVerifyClientCert
	base.VerifyConnection = func(state tls.ConnectionState) error {
		commonName := state.PeerCertificates[0].Subject.CommonName
		if len(options.ClientNames) > 0 && !slices.Contains(options.ClientNames, commonName) {
			return errors.New("the client certificate is not for a name in --client-name")
		}
		return nil
	}
	// The CA file is read for each connection, so that it may be rotated. The API server makes few.
	config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
		current := base.Clone()
		var err error
		current.ClientCAs, err = certutil.NewPool(options.ClientCAFile)
		return current, err
	}
}

func addCertificate(mgr manager.Manager, serving *certs.Serving, options Options) error {
	if options.TLSSecret != "" {
		return serving.FollowSecret(mgr, client.ObjectKey{Namespace: options.Namespace, Name: options.TLSSecret})
	}
	return serving.Manage(mgr, certs.SelfManaged{
		Secret:        client.ObjectKey{Namespace: options.Namespace, Name: name + "-ca"},
		Configuration: name, DNSName: fmt.Sprintf("%s.%s.svc", name, options.Namespace),
		CAValidity: options.CAValidity, Validity: options.CertificateValidity,
	})
}
