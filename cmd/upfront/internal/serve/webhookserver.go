package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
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

// drain keeps a replica answering after it is told to stop, because calls keep
// coming until the Service's endpoints have caught up.
type drain struct {
	delay    time.Duration
	stopping atomic.Bool
}

// unreadyAfter is how long the chart's readiness probe may take to notice. A pod that is being deleted needs no probe.
const unreadyAfter = 8 * time.Second

// run keeps the webhook server outside the manager, which stops all that it runs the moment that it loses the Lease.
func (d *drain) run(ctx context.Context, mgr manager.Manager, server manager.Runnable) error {
	managing, stopManager := context.WithCancel(d.after(ctx))
	defer stopManager()
	serving, stopServer := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServer()
	served := make(chan error, 1)
	go func() {
		defer stopManager()
		served <- server.Start(serving)
	}()

	err := mgr.Start(managing)
	select {
	case <-mgr.Elected():
		if err != nil {
			// The controllers and the health port have stopped. Calls come until the pod is seen to be unready.
			log.Log.Error(err, "Draining", "delay", (unreadyAfter + d.delay).String())
			d.stopping.Store(true)
			select {
			case <-time.After(unreadyAfter + d.delay):
			case <-managing.Done():
			}
		}
	default:
	}
	stopServer()
	return errors.Join(err, <-served)
}

// after returns a context that ends the delay after ctx does.
func (d *drain) after(ctx context.Context) context.Context {
	delayed, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		log.Log.Info("Draining", "delay", d.delay.String())
		d.stopping.Store(true)
		time.AfterFunc(d.delay, cancel)
	})
	return delayed
}

func (d *drain) ready(*http.Request) error {
	if d.stopping.Load() {
		return errors.New("stopping")
	}
	return nil
}

// wrap sheds kept-alive connections while there is time. Closing one at the end
// could cross a request, which the API server would not retry.
func (d *drain) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.stopping.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
