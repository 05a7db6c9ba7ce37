package lmcacheengine

import (
	"encoding/json"
	"fmt"
	"strconv"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/internal/child"
)

const instanceLabel = "app.kubernetes.io/instance"

// render returns the children of e. The same input gives the same bytes.
func render(e *engine, in inputs) ([]child.Child, error) {
	set, err := daemonSet(e, in)
	if err != nil {
		return nil, err
	}
	connection, err := connectionFiles(e)
	if err != nil {
		return nil, err
	}

	var children []child.Child
	if in.login != nil {
		secret := &corev1.Secret{ObjectMeta: childMeta(e, loginName(e)), Data: in.login}
		children = append(children, child.Child{Object: secret})
	}
	children = append(children, set, lookupService(e), metricsService(e),
		child.Child{Object: &corev1.ConfigMap{ObjectMeta: childMeta(e, e.Name+"-connection"), Data: connection}})
	if e.Spec.Prometheus.ServiceMonitor.Enabled && in.monitorsServed {
		children = append(children, serviceMonitor(e))
	}
	for i := range children {
		children[i].Identity = selector(e.Name)
	}
	return children, nil
}

func loginName(e *engine) string { return e.Name + "-resp-auth" }

// selector keeps the original operator's name, since a DaemonSet's selector cannot change.
func selector(name string) map[string]string {
	return map[string]string{
		"app.kubernetes.io/name": "lmcache", instanceLabel: name, "app.kubernetes.io/managed-by": "lmcache-operator",
	}
}

func standardLabels(e *engine) map[string]string {
	return child.Merge(selector(e.Name), map[string]string{"app.kubernetes.io/component": "cache-engine"})
}

func childMeta(e *engine, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: e.Namespace, Labels: standardLabels(e)}
}

// lookupService leads each vLLM pod to the server on its own node.
func lookupService(e *engine) child.Child {
	server := e.Spec.Server
	return child.Child{Object: &corev1.Service{ObjectMeta: childMeta(e, e.Name), Spec: corev1.ServiceSpec{
		Type:                  corev1.ServiceTypeClusterIP,
		InternalTrafficPolicy: new(corev1.ServiceInternalTrafficPolicyLocal),
		Selector:              selector(e.Name),
		Ports: []corev1.ServicePort{
			child.ServicePort("server", server.Port, server.Port),
			child.ServicePort("http", server.HTTPPort, server.HTTPPort),
		},
	}}}
}

// metricsService targets the HTTP port, the only one on which the server answers /metrics.
func metricsService(e *engine) child.Child {
	return child.Child{Object: &corev1.Service{ObjectMeta: childMeta(e, e.Name+"-metrics"), Spec: corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone,
		Selector:  selector(e.Name),
		Ports:     []corev1.ServicePort{child.ServicePort("metrics", e.Spec.Prometheus.Port, e.Spec.Server.HTTPPort)},
	}}}
}

func serviceMonitor(e *engine) child.Child {
	const field = "spec.prometheus.serviceMonitor"
	wanted := e.Spec.Prometheus.ServiceMonitor
	monitor := &monitoringv1.ServiceMonitor{ObjectMeta: childMeta(e, e.Name), Spec: monitoringv1.ServiceMonitorSpec{
		Selector:  metav1.LabelSelector{MatchLabels: selector(e.Name)},
		Endpoints: []monitoringv1.Endpoint{{Port: "metrics", Interval: monitoringv1.Duration(wanted.Interval)}},
	}}
	if source := apiKeySource(e); source != nil {
		monitor.Spec.Endpoints[0].Authorization = &monitoringv1.SafeAuthorization{Credentials: source}
	}
	monitor.Labels = child.Merge(monitor.Labels, wanted.Labels)
	origins := map[string]string{"": field, "metadata": field, "metadata.name": "metadata.name"}
	return child.Child{Object: monitor, Origins: origins}
}

// These follow from other fields, so admission never stores them.

func nvidia(e *engine) bool { return e.Spec.GPUVendor == v1alpha1.GPUVendorNVIDIA }

func isolated(e *engine) bool {
	return ptr.Deref(e.Spec.IsolatedIPC, nvidia(e) && !predates(e, isolatedIPCSince))
}

func nodeSelector(e *engine) map[string]string {
	if e.Spec.NodeSelector == nil && nvidia(e) {
		return map[string]string{"nvidia.com/gpu.present": "true"}
	}
	return e.Spec.NodeSelector
}

func runtimeClass(e *engine) *string {
	name := e.Spec.RuntimeClassName
	switch {
	case name == nil && nvidia(e):
		return new("nvidia")
	case ptr.Deref(name, "") == "":
		return nil
	}
	return name
}

func metricsEnabled(e *engine) bool { return ptr.Deref(e.Spec.Prometheus.Enabled, true) }

func authSecretRef(e *engine) *v1alpha1.SecretReference {
	if l2 := e.Spec.L2Backend; l2 != nil && l2.RESP != nil {
		return l2.RESP.AuthSecretRef
	}
	return nil
}

func encryption(e *engine) *v1alpha1.AESGCM {
	if l2 := e.Spec.L2Backend; l2 != nil && l2.Serde != nil {
		return l2.Serde.AESGCM
	}
	return nil
}

// connector is vLLM's --kv-transfer-config. Here and in extraConfig, fields stand in the order of their keys.
type connector struct {
	Name              string      `json:"kv_connector"`
	Extra             extraConfig `json:"kv_connector_extra_config,omitzero"`
	ModulePath        string      `json:"kv_connector_module_path,omitempty"`
	LoadFailurePolicy string      `json:"kv_load_failure_policy,omitempty"`
	Role              string      `json:"kv_role"`
}

type extraConfig struct {
	Connectors             []connector `json:"connectors,omitempty"`
	EnforceHandshakeCompat *bool       `json:"enforce_handshake_compat,omitempty"`
	Host                   string      `json:"lmcache.mp.host,omitempty"`
	IsolatedIPC            bool        `json:"lmcache.mp.isolated_ipc,omitempty"`
	Port                   string      `json:"lmcache.mp.port,omitempty"`
}

// connectionFiles returns the content of the ConfigMap that vLLM pods mount.
func connectionFiles(e *engine) (map[string]string, error) {
	cache := connector{
		Name: "LMCacheMPConnector", ModulePath: "lmcache.integration.vllm.lmcache_mp_connector", Role: "kv_both",
		Extra: extraConfig{
			Host: fmt.Sprintf("tcp://%s.%s.svc.cluster.local", e.Name, e.Namespace),
			Port: strconv.Itoa(int(e.Spec.Server.Port)), IsolatedIPC: isolated(e),
		},
	}
	connectors := map[string]connector{"kv-transfer-config.json": cache}
	if pd := e.Spec.PD; pd != nil {
		connectors["kv-transfer-config-prefiller.json"] = disaggregated(pd, "kv_producer", cache)
		connectors["kv-transfer-config-decoder.json"] = disaggregated(pd, "kv_consumer", cache)
	}
	files := map[string]string{}
	for name, c := range connectors {
		text, err := json.MarshalIndent(c, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("encoding %s: %w", name, err)
		}
		files[name] = string(text)
	}
	return files, nil
}

func disaggregated(pd *v1alpha1.PD, role string, cache connector) connector {
	nixl := connector{
		Name: "NixlConnector", Role: role, LoadFailurePolicy: pd.NixlLoadFailurePolicy,
		Extra: extraConfig{EnforceHandshakeCompat: pd.EnforceHandshakeCompat},
	}
	return connector{Name: "MultiConnector", Role: role, Extra: extraConfig{Connectors: []connector{nixl, cache}}}
}
