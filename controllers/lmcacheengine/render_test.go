package lmcacheengine

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// admitted is an engine with the defaults that admission stores.
const admitted = `
metadata: {name: kv, namespace: team, generation: 1}
spec:
  l1: {sizeGB: 60}
  gpuVendor: nvidia
  logLevel: INFO
  image: {repository: lmcache/vllm-openai, tag: latest, pullPolicy: IfNotPresent}
  server: {port: 5555, httpPort: 8080, chunkSize: 256, maxWorkers: 1, hashAlgorithm: blake3}
  eviction: {policy: LRU, triggerWatermark: 0.8, evictionRatio: 0.2}
  prometheus: {enabled: true, port: 9090}
`

func engineWith(g *WithT, spec string) *engine {
	e := &engine{}
	g.Expect(yaml.UnmarshalStrict([]byte(admitted), e)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &e.Spec)).To(Succeed())
	return e
}

func podWith(g *WithT, spec string) corev1.PodSpec {
	e := engineWith(g, spec)
	set, err := daemonSet(e, placeholderInputs(e))
	g.Expect(err).NotTo(HaveOccurred())
	return set.Object.(*appsv1.DaemonSet).Spec.Template.Spec
}

func TestArguments(t *testing.T) {
	const (
		always = "--host 0.0.0.0 --port 5555 --http-port 8080 --l1-size-gb 60.0 " +
			"--chunk-size 256 --max-workers 1 --hash-algorithm blake3 " +
			"--eviction-policy LRU --eviction-trigger-watermark 0.80 --eviction-ratio 0.20 "
		l2      = "isolatedIPC: false, l2Backend: {storePolicy: default, prefetchPolicy: retain, prefetchMaxInFlight: 8, "
		l2Flags = " --l2-store-policy default --l2-prefetch-policy retain --l2-prefetch-max-in-flight 8"
	)
	for _, c := range []struct{ spec, want string }{
		{"extraArgs: [--x]", "--prometheus-port 9090 --isolated-ipc --x"},
		{"gpuVendor: amd, prometheus: {enabled: false}", "--disable-metrics"},
		{
			l2 + "resp: {host: h, port: 1, numWorkers: 8, maxCapacityGB: 2.5, authSecretRef: {name: s}}}",
			`--prometheus-port 9090 --l2-adapter ` +
				`{"host":"h","max_capacity_gb":2.5,"num_workers":8,"port":1,"type":"resp"}` + l2Flags,
		},
		{
			l2 + "raw: {type: fs, config: {z: 9007199254740993, a: [b]}}, serde: {aesgcm: {keyProvider: hkdf, aesBits: 128}}}",
			`--prometheus-port 9090 --l2-adapter {"a":["b"],"serde":{"aes_bits":128,"key_provider":"hkdf",` +
				`"master_key_path":"/etc/lmcache/keys/master","type":"aesgcm"},"type":"fs","z":9007199254740993}` + l2Flags,
		},
		{
			"coordinator: {ref: {name: c}, advertiseIP: 192.0.2.1, " +
				"heartbeatInterval: 5, l2EventFlushInterval: 0.5, l2EventReporting: true}",
			"--prometheus-port 9090 --coordinator-url http://c.team.svc:9300 --coordinator-advertise-ip 192.0.2.1 " +
				"--coordinator-heartbeat-interval 5 --coordinator-l2-event-reporting " +
				"--coordinator-l2-event-flush-interval 0.5 --http-host 0.0.0.0 --isolated-ipc",
		},
	} {
		g := NewWithT(t)
		g.Expect(podWith(g, c.spec).Containers[0].Args).To(Equal(strings.Fields(always+c.want)), c.spec)
	}
}

func TestMemoryAndStartupFollowL1(t *testing.T) {
	g := NewWithT(t)
	for size, want := range map[string]struct {
		request, limit string
		failures       int32
	}{"60": {"65Gi", "98Gi", 30}, "0.5": {"6Gi", "9Gi", 30}, "999": {"1004Gi", "1506Gi", 199}} {
		c := podWith(g, "l1: {sizeGB: "+size+"}").Containers[0]
		g.Expect(c.Resources.Requests.Memory().String()).To(Equal(want.request))
		g.Expect(c.Resources.Limits.Memory().String()).To(Equal(want.limit))
		g.Expect(c.StartupProbe.FailureThreshold).To(Equal(want.failures))
	}
	g.Expect(podWith(g, "resourceOverrides: {}").Containers[0].Resources).To(BeZero())
}

func TestIPCModes(t *testing.T) {
	g := NewWithT(t)
	for spec, want := range map[string]struct {
		hostIPC         bool
		volumes, mounts int
	}{
		"hostIPC: true":                     {},
		"hostIPC: true, isolatedIPC: false": {hostIPC: true},
		"gpuVendor: amd":                    {volumes: 1, mounts: 1},
		"gpuVendor: amd, volumes: [{name: lmcache-dev-shm}]":                                    {volumes: 1},
		"gpuVendor: amd, volumes: [{name: v}], volumeMounts: [{name: v, mountPath: /dev/shm/}]": {volumes: 1, mounts: 1},
	} {
		pod := podWith(g, spec)
		g.Expect(pod.HostIPC).To(Equal(want.hostIPC), spec)
		g.Expect(pod.Volumes).To(HaveLen(want.volumes), spec)
		g.Expect(pod.Containers[0].VolumeMounts).To(HaveLen(want.mounts), spec)
	}
}

func TestPlacementFollowsTheVendorUnlessSet(t *testing.T) {
	g := NewWithT(t)
	g.Expect(podWith(g, "")).
		To(And(HaveField("NodeSelector", HaveKey("nvidia.com/gpu.present")),
			HaveField("RuntimeClassName", HaveValue(Equal("nvidia")))))
	for _, spec := range []string{"gpuVendor: amd", `nodeSelector: {}, runtimeClassName: ""`} {
		g.Expect(podWith(g, spec)).To(And(HaveField("NodeSelector", BeEmpty()), HaveField("RuntimeClassName", BeNil())), spec)
	}
}

func TestNoVariableOrPortStandsTwice(t *testing.T) {
	g := NewWithT(t)
	c := podWith(g, "gpuVendor: amd, prometheus: {port: 8080}, "+
		"env: [{name: A}, {name: LMCACHE_LOG_LEVEL, value: x}, {name: A, value: b}]").Containers[0]
	g.Expect(c.Env).To(Equal([]corev1.EnvVar{{Name: "LMCACHE_LOG_LEVEL", Value: "x"}, {Name: "A", Value: "b"}}))
	g.Expect(c.Ports).To(HaveLen(2))
}

func TestConnectionFiles(t *testing.T) {
	const cache = `{
  "kv_connector": "LMCacheMPConnector",
  "kv_connector_extra_config": {
    "lmcache.mp.host": "tcp://kv.team.svc.cluster.local",
    "lmcache.mp.isolated_ipc": true,
    "lmcache.mp.port": "5555"
  },
  "kv_connector_module_path": "lmcache.integration.vllm.lmcache_mp_connector",
  "kv_role": "kv_both"
}`
	g := NewWithT(t)
	g.Expect(connectionFiles(engineWith(g, ""))).To(Equal(map[string]string{"kv-transfer-config.json": cache}))
	g.Expect(connectionFiles(engineWith(g, "pd: {nixlLoadFailurePolicy: fail, enforceHandshakeCompat: false}"))).To(And(
		HaveKeyWithValue("kv-transfer-config-prefiller.json", ContainSubstring("kv_producer")),
		HaveKeyWithValue("kv-transfer-config-decoder.json", MatchJSON(`{
			"kv_connector": "MultiConnector", "kv_role": "kv_consumer", "kv_connector_extra_config": {"connectors": [
				{"kv_connector": "NixlConnector", "kv_role": "kv_consumer", "kv_load_failure_policy": "fail",
				 "kv_connector_extra_config": {"enforce_handshake_compat": false}}, `+cache+`]}}`))))
}
