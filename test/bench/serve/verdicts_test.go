package serve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	. "github.com/onsi/gomega"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/e2e"
)

// verdict is a merge patch of the workload's Probe, and the rules that it breaks, in the order of rules.rego.
type verdict struct {
	patch  string
	broken []string
}

// verdicts break each of the 25 rules, and come close to each family without breaking it.
func verdicts() []verdict {
	const container = `{"spec": {"base": {"main": {%s}}}}`
	all := []verdict{
		{
			`{"spec": {"httpPort": 21, "rpcPort": 6, "base": {"main": {"image": "a:bad9", "env": [{"name": "BAD2"}]}}}}`,
			[]string{"env 2", "port 5", "img 9", "port 20"},
		},
		{`{"metadata": {"name": "a.b"}}`, []string{"name 1", "name 6", "name 11", "name 16", "name 21"}},
		{`{"spec": {"objectStorage": {"gcs": {}}}}`, []string{"one 3", "one 8", "one 13", "one 18", "one 23"}},
		{`{}`, nil},
		{`{"spec": null}`, nil},
		{`{"metadata": {"name": "a-1"}, "spec": {"httpPort": 2, "objectStorage": {"gcs": false, "other": {}}}}`, nil},
		{fmt.Sprintf(container, `"image": "a:bad40", "env": [{"name": "BAD20"}, {"value": "BAD2"}]`), nil},
	}
	for i, port := range []string{"httpPort", "rpcPort", "mysqlPort", "postgreSQLPort", "httpPort"} {
		n := 5 * i
		env := fmt.Sprintf(`"env": [{"name": "A"}, {"name": "BAD%d"}]`, n+2)
		all = append(all,
			verdict{fmt.Sprintf(`{"spec": {%q: %d}}`, port, n+1), []string{fmt.Sprint("port ", n)}},
			verdict{fmt.Sprintf(container, env), []string{fmt.Sprint("env ", n+2)}},
			verdict{fmt.Sprintf(container, fmt.Sprintf(`"image": "a:bad%d"`, n+4)), []string{fmt.Sprint("img ", n+4)}})
	}
	return all
}

// probeFor is the workload's object after a merge patch, labelled for a judge.
func probeFor(s *e2e.Scope, j judge, patch string) *unstructured.Unstructured {
	var review struct {
		Request struct{ Object json.RawMessage }
	}
	s.Expect(json.Unmarshal([]byte(probeReview(s)), &review)).To(Succeed())
	patched, err := jsonpatch.MergePatch(review.Request.Object, []byte(patch))
	s.Expect(err).NotTo(HaveOccurred())
	probe := decode(s, string(patched))
	probe.SetLabels(map[string]string{"judge": j.label})
	return probe
}

// creatingProbes dry-runs, so that neither etcd nor an audit of stored objects competes for the cores.
func creatingProbes(s *e2e.Scope, j judge) contender {
	probe := probeFor(s, j, "{}")
	return func(ctx context.Context) error {
		fresh := probe.DeepCopy()
		fresh.SetName(fmt.Sprint("u", serial.Add(1)))
		return s.Client.Create(ctx, fresh, client.DryRunAll)
	}
}

var ruleMessage = regexp.MustCompile(`\b(port|name|env|one|img) \d+\b`)

func submitProbe(s *e2e.Scope, j judge, patch string) error {
	return s.Client.Create(s.T.Context(), probeFor(s, j, patch), client.DryRunAll)
}

// awaitJudge returns once a judge that has rules refuses by them.
func awaitJudge(s *e2e.Scope, j judge) {
	if j.voice != "" {
		s.Eventually(func() error { return submitProbe(s, j, verdicts()[0].patch) }).
			Should(MatchError(ContainSubstring(j.voice)), j.name)
	}
}

func expectVerdicts(s *e2e.Scope, j judge) {
	for _, v := range verdicts() {
		err, want := submitProbe(s, j, v.patch), v.broken
		if j.voice == "" || len(want) == 0 {
			s.Expect(err).NotTo(HaveOccurred(), "%s on %s", j.name, v.patch)
			continue
		}
		if j.firstOnly {
			want = want[:1]
		}
		s.Expect(err).To(MatchError(ContainSubstring(j.voice)), "%s on %s", j.name, v.patch)
		s.Expect(ruleMessage.FindAllString(err.Error(), -1)).To(ConsistOf(want), "%s on %s: %v", j.name, v.patch, err)
	}
}

// expectAlone checks that a write calls the judge's webhook once, and no other.
// A ValidatingAdmissionPolicy runs before the webhooks, so its voice would show in the verdicts of another.
func expectAlone(s *e2e.Scope, j judge) {
	want := BeEmpty()
	if j.webhook != "" {
		want = And(HaveLen(1), HaveKeyWithValue(ContainSubstring(j.webhook), 1))
	}
	// The controllers' own creates may call a webhook in between.
	s.Eventually(func() (map[string]int, error) {
		before := webhookCalls(s)
		err := submitProbe(s, j, "{}")
		calls := webhookCalls(s)
		for name := range calls {
			calls[name] -= before[name]
		}
		maps.DeleteFunc(calls, func(_ string, count int) bool { return count == 0 })
		return calls, err
	}).Should(want, j.name)
}

var createCalls = regexp.MustCompile(
	`(?m)^apiserver_admission_webhook_request_total\{.*name="([^"]+)",operation="CREATE".* (\S+)$`)

// webhookCalls is how often the API server has called each webhook on a create.
func webhookCalls(s *e2e.Scope) map[string]int {
	api, err := discovery.NewDiscoveryClientForConfig(s.Config)
	s.Expect(err).NotTo(HaveOccurred())
	metrics, err := api.RESTClient().Get().AbsPath("/metrics").DoRaw(s.T.Context())
	s.Expect(err).NotTo(HaveOccurred())
	calls := map[string]int{}
	for _, match := range createCalls.FindAllStringSubmatch(string(metrics), -1) {
		count, err := strconv.ParseFloat(match[2], 64)
		s.Expect(err).NotTo(HaveOccurred())
		calls[match[1]] += int(count)
	}
	return calls
}
