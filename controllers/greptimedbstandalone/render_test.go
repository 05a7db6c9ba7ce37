package greptimedbstandalone

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/pelletier/go-toml/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/controllers"
)

type rendered struct {
	set     *appsv1.StatefulSet
	text    string
	config  table
	private map[string][]byte
}

func mustRender(t *testing.T, spec string) rendered {
	t.Helper()
	g := NewWithT(t)
	db := &standalone{}
	g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: db}, spec: {"+spec+"}}"), db)).To(Succeed())
	children, err := render(db, placeholderSecrets(db))
	g.Expect(err).NotTo(HaveOccurred())
	var objects []client.Object
	for _, c := range children {
		objects = append(objects, c.Object)
	}
	r := rendered{
		set:  controllers.OfType[*appsv1.StatefulSet](objects)[0],
		text: controllers.OfType[*corev1.ConfigMap](objects)[0].Data[configFile],
	}
	g.Expect(toml.Unmarshal([]byte(r.text), &r.config)).To(Succeed())
	for _, secret := range controllers.OfType[*corev1.Secret](objects) {
		r.private = secret.Data
	}
	return r
}

func TestThePod(t *testing.T) {
	g := NewWithT(t)
	r := mustRender(t, `enableIPv6: true, httpPort: 80, tls: {secretName: cert},
		base: {labels: {app.greptime.io/component: theirs}, volumes: [{name: own}], main: {extraArgs: [-v]}},
		wal: {raftEngine: {fs: {name: wal, mountPath: /wal, storageSize: 1Gi}}}`)
	pod := r.set.Spec.Template
	sum := sha256.Sum256([]byte(r.text))
	g.Expect(pod.Labels).To(Equal(map[string]string{componentLabel: "db-standalone"}))
	g.Expect(pod.Annotations).
		To(And(HaveKeyWithValue(configHashAnnotation, hex.EncodeToString(sum[:])), HaveKey(tlsHashAnnotation)))
	g.Expect(pod.Spec.Containers[0].Args).To(Equal([]string{
		"standalone", "start", "--rpc-bind-addr", "[::]:4001", "--mysql-addr", "[::]:4002", "--http-addr", "[::]:80",
		"--postgres-addr", "[::]:4003", "--config-file", "/etc/greptimedb/config.toml", "--tls-mode", "require",
		"--tls-cert-path", "/etc/greptimedb/tls/tls.crt", "--tls-key-path", "/etc/greptimedb/tls/tls.key", "-v",
	}))
	g.Expect(pod.Spec.Containers[0].ReadinessProbe.HTTPGet.Port.IntValue()).To(Equal(80))
	g.Expect(pod.Spec.Volumes).To(HaveExactElements(
		HaveField(
			"Name",
			"own",
		),
		HaveField("Name", "logs"),
		HaveField("ConfigMap.Name", "db-standalone"),
		HaveField("Secret.SecretName", "cert"),
	))
	g.Expect(r.set.Spec.VolumeClaimTemplates).To(HaveExactElements(
		HaveField("Name", "datanode"), HaveField("Labels", HaveKeyWithValue(storageTypeLabel, "wal"))))
	g.Expect(r.private).To(BeNil())
}

func TestTheMergeStrategyDecidesAConflict(t *testing.T) {
	const spec = `tracing: {enabled: true, headers: {a: generated}}, wal: {kafka: {brokerEndpoints: [k], tls: {}}},
		config: "logging = {log_format = 'json', max_log_files = 3, otlp_headers = {b = 'own'}}\n\
  [[region_engine]]\n[region_engine.file]"`
	for strategy, want := range map[string][2]any{
		"ConfigMergeStrategyInjectedDataFirst": {"json", table{"b": "own"}},
		"ConfigMergeStrategyOperatorFirst":     {"text", table{"a": "generated"}},
	} {
		g := NewWithT(t)
		config := mustRender(t, spec+", logging: {format: text}, configMergeStrategy: "+strategy).config
		g.Expect(config["logging"]).To(And(HaveKeyWithValue("log_format", want[0]), HaveKeyWithValue("otlp_headers", want[1]),
			HaveKeyWithValue("max_log_files", int64(3)), HaveKeyWithValue("tracing_sample_ratio", table{"default_ratio": 1.0})))
		g.Expect(config["wal"]).To(HaveKeyWithValue("tls", table{}))
		g.Expect(config["region_engine"]).To(Equal([]any{table{"file": table{}}}))
	}
}

func TestTheDatabaseGetsNoSyntaxNewerThanTOML1(t *testing.T) {
	text := mustRender(t, `config: "a = \"\\e\\x41\"\nb = 07:32\nc = [{d = 1,\n}, 2]"`).text
	NewWithT(t).Expect(text).To(HavePrefix("a = \"\\u001BA\"\nb = 07:32:00\nc = [{d = 1}, 2]\n"))
}

func TestCredentialsGoOnlyIntoTheManagedSecret(t *testing.T) {
	const gcsKey = "credential_path = '/etc/greptimedb/service-account-key'"
	for spec, want := range map[string]string{
		`objectStorage: {azblob: {container: c, root: r, secretName: s}}`: "account_name = 'placeholder'",

		`wal: {kafka: {brokerEndpoints: [k], sasl: {password: inline, secretRef: {name: s}}}}`: "password = 'placeholder'",
		`wal: {kafka: {brokerEndpoints: [k], sasl: {type: PLAIN, password: inline}}}`:          "password = 'inline'",
		`config: "[[storage.providers]]\nsas_token = 'inline'"`:                                "sas_token = 'inline'",
		`config: "user_provider = 'static_user_provider:cmd:a=inline'"`:                        "cmd:a=inline",
		`config: "logging.otlp_headers.Authorization = 'inline'"`:                              "Authorization = 'inline'",
		`tracing: {enabled: true, headers: {X-Api-Key: inline}}`:                               "X-Api-Key = 'inline'",
		`objectStorage: {gcs: {bucket: b, root: r, secretName: s}}`:                            gcsKey,
	} {
		g, r := NewWithT(t), mustRender(t, spec)
		g.Expect(string(r.private[configFile])).To(ContainSubstring(want))
		g.Expect(r.text).NotTo(MatchRegexp("placeholder|inline"))
		g.Expect(r.set.Spec.Template.Spec.Volumes).
			To(ContainElement(And(HaveField("Name", "config"), HaveField("Secret", Not(BeNil())))))
		g.Expect(r.set.Spec.Template.Annotations).
			To(HaveKeyWithValue(configHashAnnotation, "placeholder"), "the hash is keyed")
	}
}

func TestVersion(t *testing.T) {
	for image, want := range map[string]string{
		"a:v1": "v1", "a:v1@sha256:0": "v1", "a@sha256:0": "Unknown", "host:5000/a": "Unknown",
	} {
		NewWithT(t).Expect(version(image)).To(Equal(want), image)
	}
}
