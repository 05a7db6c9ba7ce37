package operators_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// traefikServer is one Traefik, for its own kinds, Ingresses and the Gateway API.
// No Service of an example has endpoints, so it answers every request itself.
type traefikServer struct {
	// api, web and secure are the addresses of entry points.
	api, web, secure string
	logFile          string
	client           *http.Client
}

var startTraefik = sync.OnceValues(func() (*traefikServer, error) {
	ctx := context.Background()
	if err := installTraefikCRDs(ctx); err != nil {
		return nil, err
	}
	distinct := sets.New[string]()
	for len(distinct) < 3 {
		distinct.Insert(cluster.FreeAddress())
	}
	addresses := sets.List(distinct)
	trust, err := rest.TLSConfigFor(suite.Config)
	if err != nil {
		return nil, err
	}
	t := &traefikServer{web: addresses[0], secure: addresses[1], client: &http.Client{
		Transport:     &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	server, err := suite.StartServer(ctx, "traefik", suite.Program("traefik"), func(address string) []string {
		return []string{
			"--global.checkNewVersion=false", "--global.sendAnonymousUsage=false", "--log.noColor", "--api.insecure",
			"--entryPoints.traefik.address=" + address, "--entryPoints.other.address=" + addresses[2],
			"--entryPoints.web.address=" + t.web, "--entryPoints.secure.address=" + t.secure,
			"--providers.providersThrottleDuration=100ms", "--providers.kubernetesGateway",
			"--providers.kubernetesCRD.allowEmptyServices", "--providers.kubernetesIngress.allowEmptyServices",
		}
	})
	if err != nil {
		return nil, fmt.Errorf("starting Traefik, which `make test-operators` installs: %w", err)
	}
	t.api, t.logFile = server.Address, server.LogFile
	return t, nil
})

// installTraefikCRDs installs the Gateway API's real ones. Traefik's have no defaults, so open ones serve as well.
func installTraefikCRDs(ctx context.Context) error {
	var files []string
	for _, plural := range strings.Fields(
		"gatewayclasses gateways httproutes grpcroutes tlsroutes referencegrants backendtlspolicies",
	) {
		files = append(files, "config/crd/standard/gateway.networking.k8s.io_"+plural+".yaml")
	}
	if err := suite.InstallCRDsOf(ctx, ".", "sigs.k8s.io/gateway-api", files...); err != nil {
		return err
	}
	kinds := []schema.GroupVersionKind{{Group: "traefik.containo.us", Version: "v1alpha1", Kind: "Middleware"}}
	for _, kind := range strings.Fields(`IngressRoute IngressRouteTCP IngressRouteUDP Middleware MiddlewareTCP
		TraefikService TLSOption TLSStore ServersTransport ServersTransportTCP`) {
		kinds = append(kinds, schema.GroupVersionKind{Group: "traefik.io", Version: "v1alpha1", Kind: kind})
	}
	for _, kind := range kinds {
		crd := e2e.OpenCRD(kind, discovery.GuessResource(kind.GroupKind()).Resource, nil)
		if err := client.IgnoreAlreadyExists(suite.Client.Create(ctx, crd)); err != nil {
			return err
		}
	}
	_, err := suite.Kubectl(ctx, "", "wait", "--for=condition=Established", "crd", "--all")
	return err
}

// domain stands for example.com in one example, since all share the entry points.
func (*traefikServer) domain(s *e2e.Scope) string { return s.Namespace + ".example.com" }

// localize gives an example's objects its own domain, and a real certificate.
func (t *traefikServer) localize(s *e2e.Scope, objects []*unstructured.Unstructured) {
	certificate, key := suite.LoopbackCertificate()
	for _, object := range objects {
		text, err := object.MarshalJSON()
		s.Expect(err).NotTo(HaveOccurred())
		localized := strings.ReplaceAll(string(text), "example.com", t.domain(s))
		s.Expect(object.UnmarshalJSON([]byte(localized))).To(Succeed())
		data, _ := object.Object["stringData"].(map[string]any)
		for name, file := range map[string]string{"tls.crt": certificate, "tls.key": key} {
			if data[name] != nil {
				content, err := os.ReadFile(file)
				s.Expect(err).NotTo(HaveOccurred())
				data[name] = string(content)
			}
		}
	}
}

// traefikRouter is a router, as Traefik's API shows it.
type traefikRouter struct {
	Rule  string
	Error []string
}

type traefikState struct{ Routers, TCPRouters map[string]traefikRouter }

// state returns what Traefik serves, and whether that has a route which was stored after all of the example.
// Traefik leaves out some of what it cannot serve, so nothing else tells a failure from a delay.
func (t *traefikServer) state(s *e2e.Scope) (state traefikState, isCurrent bool) {
	response, err := t.get(s, "http://"+t.api+"/api/rawdata", "")
	s.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		// Traefik listens before it has the router of its own API.
		return state, false
	}
	s.Expect(json.NewDecoder(response.Body).Decode(&state)).To(Succeed())
	if len(traefikRouters(state.Routers, "-"+s.Namespace+"-marker-")) > 0 {
		return state, true
	}
	s.Store(traefikRoute(s, "marker", "", "")...)
	return state, false
}

// traefikRoute returns a route to nothing, with more fields in its spec and in its one rule.
func traefikRoute(s *e2e.Scope, name, spec, rule string) []*unstructured.Unstructured {
	return objectsIn(s, fmt.Sprintf(`---
{apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: %[1]s}, spec: {%[3]s
  routes: [{%[4]s match: 'Host("%[1]s.%[2]s.example.com")',
    services: [{name: noop@internal, kind: TraefikService}]}]}}`,
		name, s.Namespace, spec, rule))
}

// traefikRouters returns those whose name, with a dash in front, has a text.
func traefikRouters(all map[string]traefikRouter, text string) (routers []traefikRouter) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if strings.Contains("-"+name, text) {
			routers = append(routers, all[name])
		}
	}
	return routers
}

func (t *traefikServer) get(s *e2e.Scope, url, host string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(s.T.Context(), http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Host = host
	return t.client.Do(request)
}

// answer returns the status of a request for a host's root, or 0 if Traefik has no certificate to serve it with.
func (t *traefikServer) answer(s *e2e.Scope, host string, isSecure bool) int {
	url := "http://" + t.web
	if isSecure {
		url = "https://" + t.secure
	}
	response, err := t.get(s, url, host)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// complaints returns the errors in Traefik's log that name the scope, without their times.
func (t *traefikServer) complaints(s *e2e.Scope) string {
	log, err := os.ReadFile(t.logFile)
	s.Expect(err).NotTo(HaveOccurred())
	var found []string
	for line := range strings.Lines(string(log)) {
		_, message, isError := strings.Cut(strings.TrimSpace(line), " ERR ")
		// Each entry point repeats the errors of a router, which the API has too.
		isError = isError && !strings.Contains(message, "entryPointName=")
		if isError && strings.Contains(message, s.Namespace) && !slices.Contains(found, message) {
			found = append(found, message)
		}
	}
	return strings.Join(found, "\n")
}
