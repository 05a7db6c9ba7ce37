package deployment_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	certmanager "github.com/cert-manager/cert-manager/pkg/controller"
	"github.com/cert-manager/cert-manager/pkg/controller/cainjector"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/ca"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	_ "github.com/cert-manager/cert-manager/pkg/controller/issuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/ca"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

func init() { klog.SetLogger(logr.Discard()) }

// runCertManager runs the controllers that the imports above register, and the CA injector.
func runCertManager(s *e2e.Scope) {
	ctx := s.T.Context()
	module, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}",
		"github.com/cert-manager/cert-manager").Output()
	s.Expect(err).NotTo(HaveOccurred())
	s.Run("apply", "--server-side", "-f", filepath.Join(strings.TrimSpace(string(module)), "deploy", "crds"))
	s.Run("wait", "--for=condition=Established", "crd", "--all")

	factory, err := certmanager.NewContextFactory(ctx, certmanager.ContextOptions{Kubeconfig: s.Kubeconfig})
	s.Expect(err).NotTo(HaveOccurred())
	for _, construct := range certmanager.Known() {
		controller, err := construct(factory)
		s.Expect(err).NotTo(HaveOccurred())
		go func() { _ = controller.Run(2, ctx) }()
	}
	shared, err := factory.Build()
	s.Expect(err).NotTo(HaveOccurred())
	shared.SharedInformerFactory.Start(ctx.Done())
	shared.KubeSharedInformerFactory.Start(ctx.Done())

	scheme, builder := runtime.NewScheme(), runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, cmapi.AddToScheme)
	s.Expect(builder.AddToScheme(scheme)).To(Succeed())
	injector, err := manager.New(rest.AddUserAgent(rest.CopyConfig(s.Config), "cainjector"), manager.Options{
		Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(cainjector.RegisterAllInjectors(ctx, injector, cainjector.SetupOptions{
		EnableCertificatesDataSource: true,
		EnabledReconcilersFor: map[string]bool{
			cainjector.MutatingWebhookConfigurationName: true, cainjector.ValidatingWebhookConfigurationName: true,
		},
	})).To(Succeed())
	go func() { _ = injector.Start(ctx) }()
}

func TestCertManagerIssuesInjectsAndRenews(t *testing.T) {
	s := newCluster(t)
	runCertManager(s)
	deploy(s, "--set", "certificates.source=cert-manager")
	own := s.In(t, cluster.Namespace)
	first, stopFirst := handshakes(s, s.Upfront)
	other := startReplica(s)
	second, stopSecond := handshakes(s, other)
	stopApplies := applies(s)

	// cert-manager's shortest life is an hour, so renewal is asked for as `cmctl renew` does.
	renew := func(certificate, revision string) {
		// A second Issuing condition would be rejected.
		s.Eventually(own.Field(certificate, "{.status.conditions[*].type}")).Should(Equal("Ready"))
		own.Run("patch", certificate, "--subresource=status", "--type=json", "-p",
			`[{op: add, path: /status/conditions/-, value: {type: Issuing, status: "True", reason: ManuallyTriggered}}]`)
		s.Eventually(own.Field(certificate, "{.status.revision} {.status.conditions[*].type}")).
			Should(Equal(revision + " Ready"))
	}
	expectShown := func(leaves, cas int) {
		s.Eventually(first.counts).Should(Equal([2]int{leaves, cas}))
		s.Eventually(second.counts).Should(Equal([2]int{leaves, cas}))
	}
	expectShown(1, 1)
	renew("certificate/upfront", "2")
	expectShown(2, 1)
	renew("certificate/upfront-root", "2")
	// The renewed CA is trusted before any serving certificate comes from it, so the old one may expire.
	expectShown(2, 2)
	renew("certificate/upfront", "3")
	expectShown(3, 2)
	stopFirst()
	stopSecond()
	stopApplies()
	s.Expect(own.Run("get", "secrets", "-o", "name")).NotTo(ContainSubstring("upfront-ca"))

	expectAnOwnIssuerToServe(s, s.Upfront, other)
}

const companyCA = `
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: bootstrap}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: company}
spec: {isCA: true, commonName: company, secretName: company, issuerRef: {name: bootstrap}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: company}
spec: {ca: {secretName: company}}
`

// expectAnOwnIssuerToServe names an issuer before it exists.
func expectAnOwnIssuerToServe(s *e2e.Scope, replicas ...*cluster.Replica) {
	own := s.In(s.T, cluster.Namespace)
	for _, replica := range replicas {
		replica.Kill()
	}
	s.Expect(s.Install(s.T.Context(), "--set", "certificates.source=cert-manager,certificates.issuerRef.name=company")).
		To(Succeed())
	s.Expect(own.Run("get", "certificates,issuers", "-o", "name")).To(Equal("certificate.cert-manager.io/upfront"))
	own.Run("delete", "secret/upfront-tls")

	binary, err := cluster.Build()
	s.Expect(err).NotTo(HaveOccurred())
	replica, err := s.LaunchReplica(s.T.Context(), binary)
	s.Expect(err).NotTo(HaveOccurred())
	reason := MatchRegexp(`upfront-tls does not exist; Certificate .*upfront.* says: .*CertificateRequest .* says: ` +
		`Referenced .*Issuer.* not found.*company`)
	s.Eventually(replica.Check).WithArguments(s.T.Context(), "certificate").Should(MatchError(reason))
	s.Eventually(os.ReadFile).WithArguments(replica.LogFile).Should(reason)

	own.Apply(companyCA)
	s.Expect(s.AwaitReplica(s.T.Context(), replica)).To(Succeed())
	s.Expect(s.AwaitWebhooks(s.T.Context())).To(Succeed())
	s.Expect(s.Refused(db("db", base+", rpcPort: 4000"))).To(ContainSubstring("[port-clash]"))
}
