package serve_test

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/test/gatekeeper"
	"upfront.dev/upfront/webhooks/pipeline"
)

// gatekeeperKinds are those that Gatekeeper watches, each with its versions.
var gatekeeperKinds = []struct {
	group, versions, kinds string
	scope                  apiextensionsv1.ResourceScope
}{
	{"templates", "v1 v1beta1", "ConstraintTemplate", apiextensionsv1.ClusterScoped},
	{"config", "v1alpha1", "Config", apiextensionsv1.NamespaceScoped},
	{"syncset", "v1alpha1", "SyncSet", apiextensionsv1.ClusterScoped},
	{"connection", "v1alpha1", "Connection", apiextensionsv1.NamespaceScoped},
	{
		"status", "v1beta1 v1alpha1", "ConstraintPodStatus ConstraintTemplatePodStatus ConfigPodStatus ConnectionPodStatus",
		apiextensionsv1.NamespaceScoped,
	},
}

// startGatekeeper runs its webhook with the Rego engine.
// Its status objects get a Pod as their owner, or the garbage collector would keep it busy.
func startGatekeeper(s *e2e.Scope, binary string) cluster.Server {
	for _, entry := range gatekeeperKinds {
		for kind := range strings.FieldsSeq(entry.kinds) {
			versions, plural := strings.Fields(entry.versions), strings.Replace(strings.ToLower(kind)+"s", "statuss", "statuses",
				1)
			crd := e2e.OpenCRD(schema.GroupVersionKind{Group: entry.group + ".gatekeeper.sh", Version: versions[0], Kind: kind},
				plural, nil)
			for _, name := range versions[1:] {
				version := crd.Spec.Versions[0]
				version.Name, version.Storage = name, false
				crd.Spec.Versions = append(crd.Spec.Versions, version)
			}
			crd.Spec.Scope = entry.scope
			s.Expect(s.Client.Create(s.T.Context(), crd)).To(Succeed())
		}
	}
	s.Run("wait", "--for=condition=Established", "crd", "--all")
	s.In(s.T, "gatekeeper-system").
		Apply(
			"{apiVersion: v1, kind: Pod, metadata: {name: gk}, spec: {schedulerName: none, containers: [{name: a, image: a}]}}",
		)
	certificates := s.T.TempDir()
	certificate, key := s.LoopbackCertificate()
	s.Expect([]error{
		os.Symlink(certificate, filepath.Join(certificates, "tls.crt")),
		os.Symlink(key, filepath.Join(certificates, "tls.key")),
	}).
		To(HaveEach(Succeed()))
	server, err := s.StartServer(s.T.Context(), "gatekeeper", "env", func(address string) []string {
		host, port, _ := net.SplitHostPort(address)
		return []string{
			"POD_NAME=gk", "POD_NAMESPACE=gatekeeper-system", binary, "--kubeconfig=" + s.Kubeconfig, "--operation=webhook",
			"--operation=generate",
			"--host=" + host, "--port=" + port, "--health-addr=" + host + ":0", "--cert-dir=" + certificates,
			"--disable-cert-rotation",
			"--enable-k8s-native-validation=false", "--enable-external-data=false",
			"--enable-generator-resource-expansion=false",
			// Its Prometheus endpoint would listen on every interface.
			"--metrics-backend=opentelemetry", "--otlp-endpoint=" + address, "--otlp-metric-interval=1h",
		}
	})
	s.Expect(err).NotTo(HaveOccurred())
	return server
}

// BenchmarkRealPolicies judges a Pod by the templates for Pods in Gatekeeper's library.
func BenchmarkRealPolicies(b *testing.B) {
	templates, constraints := gatekeeper.PodPolicies(b)
	s := withDefaults(b)
	manifest, err := os.ReadFile(cmp.Or(os.Getenv("UPFRONT_BENCH_POD"), filepath.Join("testdata", "pod.yaml")))
	s.Expect(err).NotTo(HaveOccurred())
	pod := decode(s, string(manifest))
	pod.SetName(unique)
	create := review(s, pod, nil)

	sh := s.Terminal()
	sh.Save("templates.yaml", strings.Join(templates, "\n---\n"))
	sh.Save("constraints.yaml", strings.Join(constraints, "\n---\n"))
	sh.Save("pod.yaml", string(manifest))
	output, _ := sh.Shell("upfront check --gatekeeper templates.yaml constraints.yaml pod.yaml")
	violations := strings.Count(output, "/violation]")
	row("%d policies, %d violations", len(templates), violations)

	sh.Must("upfront policy import templates.yaml constraints.yaml >policies.yaml && kubectl apply -f policies.yaml")
	// Deploying has sent an object of each built-in kind, which Gatekeeper has no part in.
	s.Restart(b, nil)
	url := "https://" + s.Upfront.WebhookAddress + s.WebhookPath(string(pipeline.WebhookPolicyEnforce), "any")
	// A refusal has a line for each violation, and both engines must find them all.
	ours := postCounting(url, create, `\n  (object): `, violations)
	contenders := []contender{ours}
	var peer cluster.Server
	if binary := os.Getenv("UPFRONT_GATEKEEPER"); binary == "" {
		row("UPFRONT_GATEKEEPER names no binary, so Gatekeeper is left out")
	} else {
		peer = startGatekeeper(s, binary)
		sh.Must("kubectl create -f templates.yaml")
		s.Eventually(func() (string, error) { return sh.Shell("kubectl apply -f constraints.yaml") }).ShouldNot(BeEmpty())
		contenders = append(contenders, postCounting("https://"+peer.Address+"/v1/admit", create, `\n[`, violations-1))
	}
	for _, c := range contenders {
		s.Eventually(c).WithContext(b.Context()).WithTimeout(e2e.Patience).Should(Succeed())
	}
	time.Sleep(restAfter)

	busy, alone := race(s, 32, time.Second, contenders...), race(s, 1, latencyRound, contenders...)
	for i, name := range []string{"upfront", "Gatekeeper"}[:len(contenders)] {
		row("%-12s %5.0f requests/s, p99 %5.1f ms, %5.2f ms for one client; upfront has %.2fx its throughput",
			name, busy[i].throughput, busy[i].p99, alone[i].p50, busy[0].throughput/busy[i].throughput)
	}
	reportMemory(s, "upfront, afterwards")
	if len(contenders) > 1 {
		printMemory(s, peer, "Gatekeeper, afterwards")
	}
}
