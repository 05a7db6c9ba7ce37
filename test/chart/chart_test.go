// Package chart_test tests what the chart renders for platforms that cannot run here, with
// the values that docs/guides/install.md gives.
package chart_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"
)

func helmTemplate(t *testing.T, values string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "../../.tools/bin/helm", "template", "upfront", "../../config/chart",
		"--namespace=upfront-system", "--values=-")
	cmd.Stdin, cmd.Env = strings.NewReader(values), []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + os.DevNull}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// render returns the objects of a kind, which may have no unknown field.
func render[T any](t *testing.T, kind, values string) (objects []T) {
	t.Helper()
	g := NewWithT(t)
	output, err := helmTemplate(t, values)
	g.Expect(err).NotTo(HaveOccurred(), output)
	for document := range strings.SplitSeq(output, "\n---\n") {
		if strings.Contains(document, "\nkind: "+kind+"\n") {
			var object T
			g.Expect(yaml.UnmarshalStrict([]byte(document), &object)).To(Succeed())
			objects = append(objects, object)
		}
	}
	return objects
}

// documented returns the guide's values files that have a word.
func documented(t *testing.T, word string) (files []string) {
	t.Helper()
	page, err := os.ReadFile("../../docs/guides/install.md")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], word) {
			files = append(files, block[1])
		}
	}
	NewWithT(t).Expect(files).NotTo(BeEmpty(), word)
	return files
}

func deployment(t *testing.T, values string) appsv1.DeploymentSpec {
	t.Helper()
	return render[appsv1.Deployment](t, "Deployment", values)[0].Spec
}

func TestTheChartTakesEveryExampleOfTheGuide(t *testing.T) {
	for _, values := range documented(t, "") {
		NewWithT(t).Expect(deployment(t, values).Template.Spec.Containers).To(HaveLen(1))
	}
}

// An installer would replace another operator's CRD, and would delete both kinds of object with all that is in them.
func TestTheChartRendersNoCRDAndNoNamespace(t *testing.T) {
	output, err := helmTemplate(t, "{kinds: {ServicePackage: {mode: converge, takeover: true}}}")
	NewWithT(t).Expect(output, err).To(And(
		ContainSubstring("--takeover=ServicePackage"), Not(MatchRegexp(`\nkind: (CustomResourceDefinition|Namespace)\n`))))
}

func TestPrivateGKEGetsItsPort(t *testing.T) {
	g, container := NewWithT(t), deployment(t, documented(t, "10250")[0]).Template.Spec.Containers[0]
	g.Expect(container.Args).
		To(ContainElements("--webhook-address=:10250", "--metrics-address=:8080", "--health-address=:8081"))
	g.Expect(container.Ports).
		To(ContainElement(And(HaveField("Name", "webhook"), HaveField("ContainerPort", int32(10250)))))
}

func TestOnTheHostsNetworkARolloutNeedsNoSpareNode(t *testing.T) {
	g, spec := NewWithT(t), deployment(t, documented(t, "hostNetwork")[0])
	g.Expect(spec.Template.Spec.HostNetwork).To(BeTrue())
	g.Expect(spec.Template.Spec.Containers[0].Args).
		To(ContainElements("--webhook-address=:19443", "--metrics-address=:18080", "--health-address=:18081"))
	g.Expect(spec.Strategy.RollingUpdate.MaxUnavailable.IntValue()).To(Equal(1))
	g.Expect(deployment(t, "{hostNetwork: true, replicas: 1}").Strategy.RollingUpdate.MaxUnavailable.IntValue()).
		To(BeZero())
}

func TestAffinityAndExtraArgumentsReachThePod(t *testing.T) {
	g, pod := NewWithT(t), deployment(t, documented(t, "extraArgs")[0]).Template.Spec
	g.Expect(pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).To(HaveLen(1))
	g.Expect(pod.Containers[0].Args[len(pod.Containers[0].Args)-1]).To(Equal("--log-level=debug"))
}

func TestTheAdvisedNetworkPolicyAdmitsKonnectivityAndNoOtherPod(t *testing.T) {
	g := NewWithT(t)
	peers := render[networkingv1.NetworkPolicy](t, "NetworkPolicy",
		documented(t, "webhookFrom")[0])[0].Spec.Ingress[0].From
	selects := func(selector *metav1.LabelSelector, key, value string) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		g.Expect(err).NotTo(HaveOccurred())
		return parsed.Matches(labels.Set{key: value})
	}
	admits := func(namespace, key, value string) bool {
		return slices.ContainsFunc(peers, func(peer networkingv1.NetworkPolicyPeer) bool {
			return selects(peer.NamespaceSelector, "kubernetes.io/metadata.name", namespace) &&
				selects(peer.PodSelector, key, value)
		})
	}
	for _, key := range []string{"app", "k8s-app"} {
		g.Expect(admits("kube-system", key, "konnectivity-agent")).To(BeTrue())
		g.Expect(admits("tenant", key, "konnectivity-agent")).To(BeFalse())
		g.Expect(admits("kube-system", key, "kube-dns")).To(BeFalse())
	}
}

func TestTheWebhooksAnnotationsFollowTheValues(t *testing.T) {
	const enforcer, inject = "admissions.enforcer/disabled", "cert-manager.io/inject-ca-from"
	for values, want := range map[string]map[string]string{
		"{}":                                     {enforcer: "true"},
		documented(t, enforcer)[0]:               {enforcer: "false"},
		"{certificates: {source: cert-manager}}": {enforcer: "true", inject: "upfront-system/upfront-root"},
		documented(t, "issuerRef")[0]:            {enforcer: "true", inject: "upfront-system/upfront"},
	} {
		configuration := render[admissionregistrationv1.ValidatingWebhookConfiguration](t, "ValidatingWebhookConfiguration",
			values)[0]
		NewWithT(t).Expect(configuration.Annotations).To(Equal(want), values)
	}
}

func TestAnOwnIssuerReplacesTheChartsCA(t *testing.T) {
	NewWithT(t).Expect(render[cmapi.Certificate](t, "Certificate", documented(t, "issuerRef")[0])).
		To(ConsistOf(HaveField("Spec.IssuerRef", And(HaveField("Kind", "ClusterIssuer"), HaveField("Name", "company-ca")))))
}

// An upgrade with --reuse-values has none of the values that are newer than the installed chart.
func TestAbsentValuesMeanTheDefaults(t *testing.T) {
	g := NewWithT(t)
	want, err := helmTemplate(t, "{}")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(helmTemplate(t, `{ports: null, hostNetwork: null, affinity: null, extraArgs: null, exemptNamespaces: null,
		webhookAnnotations: null, flowControl: null, certificates: {issuerRef: null}}`)).To(Equal(want))
}

func TestValuesThatCannotWorkAreRefusedWithTheCause(t *testing.T) {
	for values, cause := range map[string]string{
		"{ports: {webhook: 443}}":                                 "/ports/webhook",
		"{ports: {webhook: 8080}}":                                "must differ",
		"{ports: {webhook: 10250}, hostNetwork: true}":            "the kubelet's port",
		"{exemptNamespaces: [calico-*]}":                          "/exemptNamespaces/0",
		"{certificates: {issuerRef: {name: a}}}":                  "needs certificates.source=cert-manager",
		"{certificates: {issuerRef: {kind: Issuer}}}":             "'name' required",
		"{certificates: {source: cert-manager, validity: 59m}}":   "1h or more",
		"{certificates: {validity: 1s}}":                          "10s or more",
		"{certificates: {validity: 10s, caValidity: 29s}}":        "30s or more",
		"{certificates: {source: cert-manager, caValidity: 24h}}": "no shorter",
	} {
		output, err := helmTemplate(t, values)
		NewWithT(t).Expect(err).To(HaveOccurred(), values)
		NewWithT(t).Expect(output).To(ContainSubstring(cause))
	}
}
