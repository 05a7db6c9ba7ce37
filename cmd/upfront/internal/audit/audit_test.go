package audit

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

const widgetsPath = "/apis/example.com/v1/widgets"

// cluster has the answers of an API server by path: an object in YAML, or the status code of a failure.
type cluster map[string]any

func (c cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch answer := c[r.URL.Path].(type) {
	case string:
		body, _ := yaml.YAMLToJSON([]byte(answer))
		_, _ = w.Write(body)
	case int:
		w.WriteHeader(answer)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func (c cluster) serve(at, kind, plural string, namespaced bool) {
	c[at] = fmt.Sprintf(`{resources: [{name: %s, kind: %s, namespaced: %t, verbs: [watch]}]}`, plural, kind, namespaced)
}

func list(apiVersion, kind string, items ...string) string {
	return fmt.Sprintf(`{apiVersion: %s, kind: %sList, items: [%s]}`, apiVersion, kind, strings.Join(items, ", "))
}

func widgets(items ...string) string { return list("example.com/v1", "Widget", items...) }

// newCluster has a Policy that limits the size of Widgets, and wants the Secret that they name.
func newCluster() cluster {
	const module = `package p
needs.secrets.token := {"name": input.object.spec.token}
deny.size contains {"path": ["spec", "size"], "message": "is too big"} if input.object.spec.size > 10
deny.token contains {"path": ["spec", "token"], "message": "is absent"} if input.facts.secrets.token.exists == false`
	policies := path.Join("/apis", guards.PolicyKind.GroupVersion().String())
	c := cluster{
		"/api": `{versions: [v1]}`,
		"/apis": `{groups: [{name: authentication.k8s.io,
			versions: [{groupVersion: authentication.k8s.io/v1, version: v1}]}]}`,
		"/apis/authentication.k8s.io/v1/selfsubjectreviews": `{status: {userInfo: {username: viewer}}}`,
		policies + "/policies": list("upfront.dev/v1alpha1", "Policy", fmt.Sprintf(`{metadata: {name: p},
			spec: {mode: warn, match: {kinds: [{apiVersion: example.com/v1, kind: Widget}]}, modules: {p.rego: %q}}}`, module)),
	}
	c.serve("/api/v1", "Secret", "secrets", true)
	c.serve("/apis/authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews", false)
	c.serve("/apis/example.com/v1", "Widget", "widgets", true)
	c.serve(policies, "Policy", "policies", false)
	return c
}

func (c cluster) audit(t *testing.T, options Options) *offline.Result {
	t.Helper()
	server := httptest.NewServer(c)
	defer server.Close()
	address := &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server.URL}}
	connection, err := offline.Connect(t.Context(), clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, address))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return Run(t.Context(), connection, options)
}

func summaries(result *offline.Result) (lines []string) {
	for _, verdict := range result.Verdicts {
		line := verdict.Namespace + "/" + verdict.Name
		for _, f := range verdict.Findings {
			line += " " + f.Rule
		}
		lines = append(lines, fmt.Sprintf("%s fails=%t incomplete=%t", line, verdict.Fails(false), verdict.Incomplete))
	}
	return lines
}

func TestEachObjectGetsAVerdictOrAReason(t *testing.T) {
	g, c := NewWithT(t), newCluster()
	c[widgetsPath] = widgets(
		`{metadata: {namespace: shop, name: big}, spec: {size: 11, token: absent}}`,
		`{metadata: {namespace: lab, name: small}, spec: {size: 1}}`,
		`{metadata: {namespace: lab, name: going, deletionTimestamp: "2030-01-01T00:00:00Z"}, spec: {size: 11}}`,
		`{metadata: {namespace: kube-system, name: exempt}, spec: {size: 11}}`,
	)
	result := c.audit(t, Options{Progress: io.Discard})
	g.Expect(result.Problems).To(BeEmpty())
	g.Expect(summaries(result)).To(Equal([]string{
		"lab/small fails=false incomplete=false", "shop/big p/size p/token fails=true incomplete=false",
	}))
	g.Expect(result.PassedOverReasons).To(Equal(map[string]int{beingDeleted: 1, inExempt: 1}))
	g.Expect(result.Notes).To(ConsistOf(HaveSuffix("the exempt namespaces: kube-system")))
}

func TestWhatMayNotBeReadIsToldOnceAndHidesNoOtherFault(t *testing.T) {
	g, c := NewWithT(t), newCluster()
	c["/apis/example.com/v1/namespaces/shop/widgets"] = widgets(
		`{metadata: {namespace: shop, name: big}, spec: {size: 11, token: a}}`,
		`{metadata: {namespace: shop, name: small}, spec: {size: 1, token: a}}`,
	)
	c["/api/v1/namespaces/shop/secrets/a"] = http.StatusForbidden
	result := c.audit(t, Options{Namespace: "shop", Progress: io.Discard})
	g.Expect(summaries(result)).To(Equal([]string{
		"shop/big p/size fails=true incomplete=true", "shop/small fails=false incomplete=true",
	}))
	g.Expect(result.Unchecked).To(ConsistOf("what depends on Secret objects that you may not read"))
}

func TestAKindThatCannotBeListedIsAProblemUnlessItIsForbidden(t *testing.T) {
	g, c := NewWithT(t), newCluster()
	c[widgetsPath] = http.StatusForbidden
	g.Expect(c.audit(t, Options{})).To(And(
		HaveField("Unlisted", ConsistOf("Widget")), HaveField("Problems", BeEmpty()),
		HaveField("Unchecked", ConsistOf("the Widget objects, which you may not list")),
	))
	c[widgetsPath] = http.StatusInternalServerError
	g.Expect(c.audit(t, Options{})).To(And(
		HaveField("Unlisted", ConsistOf("Widget")), HaveField("Unchecked", BeEmpty()),
		HaveField("Problems", ConsistOf(HaveField("Message", HavePrefix("listing the Widget objects")))),
	))
}

func TestProgressIsToldAfterEachBatch(t *testing.T) {
	g, c := NewWithT(t), newCluster()
	var items []string
	for i := range batchSize + 1 {
		items = append(items, fmt.Sprintf(`{metadata: {namespace: shop, name: w%d}, spec: {size: 1}}`, i))
	}
	c[widgetsPath] = widgets(items...)
	var progress bytes.Buffer
	g.Expect(c.audit(t, Options{Progress: &progress}).Verdicts).To(HaveLen(len(items)))
	g.Expect(progress.String()).To(Equal("upfront: judged 1000 of kind Widget\nupfront: judged 1001 of kind Widget\n"))
}
