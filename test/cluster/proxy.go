package cluster

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"k8s.io/client-go/rest"
)

// Fault answers a request in place of the API server, to which it may pass it on.
type Fault func(w http.ResponseWriter, r *http.Request, apiServer http.Handler)

// Proxy stands on loopback between upfront and the cluster's API server, and reaches nothing else.
type Proxy struct {
	// Kubeconfig is upfront's account, by way of the proxy.
	Kubeconfig string
	// OnWatch may replace the body of each watch. It must be set before the first request.
	OnWatch func(io.ReadCloser) io.ReadCloser

	server *httptest.Server
	fault  atomic.Pointer[Fault]
}

// StartProxy needs the chart to be installed. The caller must Close it.
func (c *Cluster) StartProxy(ctx context.Context) (*Proxy, error) {
	target, err := url.Parse(c.Config.Host)
	if err != nil {
		return nil, err
	}
	certificate, err := tls.LoadX509KeyPair(c.file("server.crt"), c.file("server.key"))
	if err != nil {
		return nil, err
	}
	trust, err := rest.TLSConfigFor(rest.AnonymousClientConfig(c.Config))
	if err != nil {
		return nil, err
	}
	p := &Proxy{Kubeconfig: c.file("proxy.kubeconfig")}
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}, FlushInterval: -1, ErrorLog: silent,
		ModifyResponse: func(response *http.Response) error {
			if p.OnWatch != nil && response.Request.URL.Query().Get("watch") == "true" {
				response.Body = p.OnWatch(response.Body)
			}
			return nil
		},
	}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := p.fault.Load(); fault != nil {
			(*fault)(w, r, forward)
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	p.server.EnableHTTP2, p.server.Config.ErrorLog = true, silent
	p.server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	p.server.StartTLS()
	return p, c.writeAccountKubeconfig(ctx, p.Kubeconfig, "upfront", p.server.URL)
}

// Inject hands fault every new request until heal is called.
func (p *Proxy) Inject(fault Fault) (heal func()) {
	p.fault.Store(&fault)
	return func() { p.fault.Store(nil) }
}

// Disconnect cuts every connection, watches included.
func (p *Proxy) Disconnect() { p.server.CloseClientConnections() }

// Close stops the proxy.
func (p *Proxy) Close() { _ = p.server.Config.Close() }
