// Package serve_test measures `upfront serve` beside its peers.
// docs/reference/performance.md has the method and the figures.
package serve_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const emptyWebhookCommand = "empty-webhook"

// TestMain doubles as the empty webhook, which must be a process of its own as upfront is.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != emptyWebhookCommand {
		os.Exit(m.Run())
	}
	host, portText, _ := net.SplitHostPort(os.Args[2])
	port, _ := strconv.Atoi(portText)
	server := webhook.NewServer(webhook.Options{
		Host: host, Port: port, CertDir: filepath.Dir(os.Args[3]), CertName: filepath.Base(os.Args[3]),
		KeyName: filepath.Base(os.Args[4]),
		TLSOpts: []func(*tls.Config){func(config *tls.Config) { config.NextProtos = []string{"http/1.1"} }},
	})
	allow := func(context.Context, admission.Request) admission.Response {
		return admission.Allowed("")
	}
	server.Register("/", &admission.Webhook{Handler: admission.HandlerFunc(allow)})
	ctrllog.SetLogger(logr.Discard())
	log.Fatal(server.Start(context.Background()))
}

// packages is the only namespace that takes all five kinds.
const packages = "kappital-system"

func deployed(b *testing.B) *e2e.Scope {
	b.Helper()
	s := e2e.Start(b).In(b, packages)
	var err error
	s.Upfront, err = s.Deploy(b.Context(), cluster.ConvergeAll...)
	s.Expect(err).NotTo(HaveOccurred())
	return s
}

func emptyWebhook(s *e2e.Scope) string {
	self, err := os.Executable()
	s.Expect(err).NotTo(HaveOccurred())
	certificate, key := s.LoopbackCertificate()
	server, err := s.StartServer(s.T.Context(), emptyWebhookCommand, self, func(address string) []string {
		return []string{emptyWebhookCommand, address, certificate, key}
	})
	s.Expect(err).NotTo(HaveOccurred())
	return "https://" + server.Address + "/"
}

// sample applies the prerequisites of a kind's sample, and returns the resource itself.
func sample(s *e2e.Scope, kind builtin.Kind) *unstructured.Unstructured {
	text, err := os.ReadFile(filepath.Join(s.Root, "config", "samples", strings.ToLower(kind.Name())+".yaml"))
	s.Expect(err).NotTo(HaveOccurred())
	documents := strings.Split(string(text), "\n---\n")
	if last := len(documents) - 1; last > 0 {
		s.Apply(strings.Join(documents[:last], "\n---\n"))
	}
	return decode(s, documents[len(documents)-1])
}

func decode(s *e2e.Scope, manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	s.Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())
	object.SetNamespace(s.Namespace)
	return object
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}

// row prints one line of the results, which Go's own format has no room for.
func row(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }
