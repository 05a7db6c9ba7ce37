package serve_test

import (
	"fmt"
	"net"
	"strings"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// startKyverno runs its admission controller, which makes its own certificates and webhook configurations.
func startKyverno(s *e2e.Scope, binary, crds string) cluster.Server {
	s.Run("create", "--validate=false", "--recursive", "-f", crds)
	s.Run("wait", "--for=condition=Established", "crd", "--all")
	// A ClusterPolicy has no selector of its own that reaches the webhook.
	s.In(s.T, "kyverno").Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: kyverno},
  data: {webhooks: '{"objectSelector": {"matchLabels": {"judge": "kyverno"}}}'}}`)
	server, err := s.StartServer(s.T.Context(), "kyverno", "env", func(address string) []string {
		host, port, _ := net.SplitHostPort(address)
		return []string{
			"KYVERNO_NAMESPACE=kyverno", "KYVERNO_SERVICEACCOUNT_NAME=kyverno", "KYVERNO_DEPLOYMENT=kyverno",
			"KYVERNO_POD_NAME=kyverno", "INIT_CONFIG=kyverno", "METRICS_CONFIG=kyverno-metrics",
			// The API server speaks HTTP/1.1 to a Service, and would speak HTTP/2 to an address on loopback.
			"GODEBUG=http2server=0",
			binary, "--kubeconfig=" + s.Kubeconfig, "--caSecretName=ca", "--tlsSecretName=tls", "--tlsKeyAlgorithm=ECDSA",
			"--serverIP=" + relay(s, address), "--webhookServerHost=" + host, "--webhookServerPort=" + port,
			// Both would listen on every interface, the first even with its metrics disabled.
			"--metricsHost=" + host, "--metricsPort=0", "--controllerRuntimeMetricsAddress=0",
			// It does nothing for a write but judge it.
			"--admissionReports=false", "--enableReporting=", "--maxQueuedEvents=0", "--disableMetrics", "--v=0",
			// Kyverno is to judge, and not to hand the rules to the API server.
			"--generateValidatingAdmissionPolicy=false",
		}
	})
	s.Expect(err).NotTo(HaveOccurred())
	return server
}

// applyToKyverno retries, since Kyverno checks each policy by a webhook that may not answer yet.
func applyToKyverno(s *e2e.Scope, policy string) {
	s.Eventually(func() (string, error) { return s.Try(policy, "apply", "-f", "-") }).ShouldNot(BeEmpty())
}

// validatingPolicyJudge has all the rules in one policy, since Kyverno converts the request anew for each policy.
func validatingPolicyJudge(s *e2e.Scope) judge {
	applyToKyverno(s, `
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: probe}
spec:
  validationActions: [Deny]
  evaluation: {background: {enabled: false}}
`+fmt.Sprintf(matchProbes, "kyverno")+indented(read(s, "rules.cel.yaml")))
	return judge{
		name: "Kyverno ValidatingPolicy", label: "kyverno", webhook: "vpol.validate.kyverno.svc",
		voice: "Policy probe failed", firstOnly: true,
	}
}

// clusterPolicyJudge has the rules of rules.rego in JMESPath.
func clusterPolicyJudge(s *e2e.Scope) judge {
	var rules []string
	deny := func(family string, number int, condition string) {
		rules = append(rules, fmt.Sprintf(`{name: %[1]s-%[2]d, match: {any: [{resources: {kinds: [example.com/v1/Probe]}}]},
  validate: {failureAction: Enforce, message: %[1]s %[2]d,
    deny: {conditions: {all: [{key: %[3]q, operator: Equals, value: true}]}}}}`, family, number, "{{ "+condition+" }}"))
	}
	const spec = "request.object.spec"
	// The object's integers are not equal to JMESPath's numbers.
	const ports = spec + ".[httpPort, rpcPort, mysqlPort, postgreSQLPort][].to_string(@)"
	const stores = spec + ".objectStorage.[s3, oss, gcs, azblob]"
	for n := 0; n < 25; n += 5 {
		deny("port", n, fmt.Sprintf("contains(%s || `[]`, '%d')", ports, n+1))
		deny("name", n+1, "regex_match('^[a-z]([-a-z0-9]*[a-z0-9])?$', request.object.metadata.name) == `false`")
		deny("env", n+2, fmt.Sprintf("contains(%s.base.main.env[].name || `[]`, 'BAD%d')", spec, n+2))
		deny("one", n+3, "length(("+stores+" || `[]`)[?@ != `null` && @ != `false`]) > `1`")
		deny("img", n+4, fmt.Sprintf("ends_with(%s.base.main.image || '', ':bad%d')", spec, n+4))
	}
	applyToKyverno(s, "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: probe},\n"+
		"spec: {background: false, rules: ["+strings.Join(rules, ",\n")+"]}}")
	return judge{
		name: "Kyverno ClusterPolicy", label: "kyverno", webhook: "validate.kyverno.svc",
		voice: "was blocked due to the following policies",
	}
}
