// Package agreement_test holds the policies to the Go code where both must know the same thing.
package agreement_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/pelletier/go-toml/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/controllers/greptimedbstandalone"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/engine"
)

// evaluate returns an expression of the GreptimeDBStandalone policy, as JSON.
func evaluate(t *testing.T, expression string, object map[string]any) string {
	t.Helper()
	g := NewWithT(t)
	source, err := policies.Source("kinds/greptimedbstandalone")
	g.Expect(err).NotTo(HaveOccurred())
	source.Package, source.Modules["probe.rego"] = "probe", fmt.Sprintf(`package probe
import data.greptimedbstandalone as policy
import data.lib.quantity
warn["probe"] contains {"path": ["spec"], "message": json.marshal(%s)}`, expression)
	policy, err := engine.Compile(source)
	g.Expect(err).NotTo(HaveOccurred())
	input, err := policy.Input(engine.Review{Object: object})
	g.Expect(err).NotTo(HaveOccurred())
	findings, err := policy.Findings(t.Context(), input)
	g.Expect(findings, err).To(HaveLen(1))
	return findings[0].Message
}

// standalone has the policy's defaults, overlaid with spec.
func standalone(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()
	written, err := yaml.YAMLToJSON([]byte("{" + spec + "}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	merged := evaluate(t, fmt.Sprintf("object.union(policy.default_spec, %s)", written), map[string]any{})
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(object.UnmarshalJSON([]byte(`{"kind": "GreptimeDBStandalone", "spec": ` + merged + "}"))).
		To(Succeed())
	return object
}

func children(t *testing.T, object *unstructured.Unstructured) []child.Child {
	t.Helper()
	_, children, err := greptimedbstandalone.New().Preview(object)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return children
}

func publicConfig(t *testing.T, object *unstructured.Unstructured) string {
	t.Helper()
	return children(t, object)[1].Object.(*corev1.ConfigMap).Data["config.toml"]
}

func TestBothGenerateTheSameConfig(t *testing.T) {
	for _, spec := range []string{
		`datanodeStorage: {dataHome: /data/greptimedb/db/}, logging: {onlyLogToStdout: true, filters: [a, b=info]},
  slowQuery: {enabled: false}`,
		`objectStorage: {s3: {bucket: b, region: r, root: "", endpoint: e, enableVirtualHostStyle: true},
			cache: {cacheCapacity: 1GB, fs: {mountPath: /c, storageSize: 1Gi}}}, wal: {raftEngine: {fs: {mountPath: /w,
			  storageSize: 1Gi}}}`,
		`objectStorage: {oss: {bucket: b, region: r, root: x}},
  tracing: {enabled: true, endpoint: e, sampleRatio: ".25", headers: {a: b}}`,
		`objectStorage: {gcs: {bucket: b, root: x, scope: s}}, tracing: {enabled: true, sampleRatio: often}`,
		`objectStorage: {azblob: {container: c, root: x, endpoint: e}}, tracing: {endpoint: e},
			wal: {kafka: {brokerEndpoints: [k], sasl: {type: PLAIN},
			  tls: {serverCaCertPath: a, clientCertPath: b, clientKeyPath: c}}}`,
	} {
		g, object := NewWithT(t), standalone(t, spec)
		var flat, rendered map[string]any
		g.Expect(json.Unmarshal([]byte(evaluate(t, "policy.generated", object.Object)), &flat)).To(Succeed())
		nested := map[string]any{}
		for key, value := range flat {
			g.Expect(unstructured.SetNestedField(nested, value, strings.Split(key, ".")...)).To(Succeed())
		}
		g.Expect(toml.Unmarshal([]byte(publicConfig(t, object)), &rendered)).To(Succeed())
		g.Expect(rendered).To(Equal(nested), spec)
	}
}

func TestZerosRenderAsThePolicysDefaults(t *testing.T) {
	zeros := standalone(t, `httpPort: 0, rpcPort: 0, mysqlPort: 0, postgreSQLPort: 0, service: {type: ""},
  configMergeStrategy: "",
		rollingUpdate: {maxUnavailable: 0}, datanodeStorage: {dataHome: "", fs: {name: "", mountPath: ""}},
		logging: {logsDir: ""}, slowQuery: {recordType: ""}`)
	NewWithT(t).Expect(children(t, zeros)).To(Equal(children(t, standalone(t, ""))))
}

func TestEveryCredentialKeyStaysOutOfTheConfigMap(t *testing.T) {
	g := NewWithT(t)
	var keys []string
	list := evaluate(t, "[name | some name, key in policy.definitions; key.credential]", map[string]any{})
	g.Expect(json.Unmarshal([]byte(list), &keys)).To(Succeed())
	g.Expect(keys).NotTo(BeEmpty())
	config := strings.Join(keys, " = 'canary'\n") + " = 'canary'"
	g.Expect(publicConfig(t, standalone(t, fmt.Sprintf("config: %q", config)))).NotTo(ContainSubstring("canary"))
}
