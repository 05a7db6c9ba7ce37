package serve_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

// judge decides on the Probes whose label "judge" has its value.
type judge struct {
	name, label string
	// webhook is part of the name of the one webhook that the API server calls, if it calls any.
	webhook string
	// voice is part of its refusals, and of no other's. One without a voice admits everything.
	voice string
	// firstOnly is set if a refusal tells only the first broken rule.
	firstOnly bool
}

// indented makes the lines of a file part of a manifest's spec.
func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

// matchProbes is for the policies in CEL, and takes a judge's label.
const matchProbes = `  matchConstraints:
    objectSelector: {matchLabels: {judge: %s}}
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [probes], operations: [CREATE, UPDATE]}]
`

func upfrontJudge(s *e2e.Scope) judge {
	policy := asPolicy("probe", "Probe", read(s, "rules.rego"))
	s.Apply(strings.Replace(policy, "match: {", "match: {objectSelector: {matchLabels: {judge: upfront}}, ", 1))
	return judge{name: "upfront", label: "upfront", webhook: "upfront.dev", voice: "[probe/probe]"}
}

func admissionPolicyJudge(s *e2e.Scope) judge {
	s.Apply(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: probe}
spec: {policyName: probe, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: probe}
spec:
` + fmt.Sprintf(matchProbes, "vap") + indented(read(s, "rules.cel.yaml")))
	return judge{name: "ValidatingAdmissionPolicy", label: "vap", voice: "with binding 'probe'", firstOnly: true}
}

func emptyJudge(s *e2e.Scope) judge {
	authority := base64.StdEncoding.EncodeToString(s.Config.CAData)
	address, err := url.Parse(emptyWebhook(s))
	s.Expect(err).NotTo(HaveOccurred())
	address.Host = relay(s, address.Host)
	s.Apply(fmt.Sprintf(emptyConfiguration, "Validating", address, authority))
	return judge{name: "empty webhook", label: "empty", webhook: "empty.example.com"}
}

// compare proves that the judges agree, and then races them. The first is upfront.
func compare(s *e2e.Scope, judges ...judge) {
	// A judge that is not in force yet could not be caught at another's writes.
	for _, j := range judges {
		awaitJudge(s, j)
	}
	contenders := make([]contender, len(judges))
	for i, j := range judges {
		expectAlone(s, j)
		expectVerdicts(s, j)
		contenders[i] = creatingProbes(s, j)
	}
	busy, alone := race(s, 32, time.Second, contenders...), race(s, 1, latencyRound, contenders...)
	for i, j := range judges {
		row("%-26s %5.0f writes/s, %4.2fx upfront's, p99 %4.0f ms; %5.2f ms for one client, %5.2fx upfront's", j.name,
			busy[i].throughput, busy[i].throughput/busy[0].throughput, busy[i].p99, alone[i].p50, alone[i].p50/alone[0].p50)
	}
}

// BenchmarkPeersThroughTheAPIServer gives each engine the same 25 rules.
func BenchmarkPeersThroughTheAPIServer(b *testing.B) {
	s := withDefaults(b)
	s.InstallCRD("example.com/v1", "Probe")
	ours := upfrontJudge(s)
	others := []judge{admissionPolicyJudge(s), emptyJudge(s), {name: "no admission", label: "none"}}
	binary, crds := os.Getenv("UPFRONT_KYVERNO"), os.Getenv("UPFRONT_KYVERNO_CRDS")
	if binary == "" || crds == "" {
		row("UPFRONT_KYVERNO or UPFRONT_KYVERNO_CRDS is not set, so Kyverno is left out")
		compare(s, append([]judge{ours}, others...)...)
		printMemory(s, s.Upfront, "upfront, afterwards")
		return
	}
	kyverno := startKyverno(s, binary, crds)
	compare(s, append([]judge{ours, validatingPolicyJudge(s)}, others...)...)
	printMemory(s, s.Upfront, "upfront, afterwards")
	printMemory(s, kyverno, "Kyverno, afterwards")

	// A ClusterPolicy comes last, so that Kyverno's memory above owes nothing to the older engine.
	s.Run("delete", "validatingpolicies.policies.kyverno.io", "probe")
	compare(s, ours, clusterPolicyJudge(s))
	printMemory(s, kyverno, "Kyverno, after the ClusterPolicy")
}
