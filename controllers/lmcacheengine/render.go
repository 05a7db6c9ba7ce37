package lmcacheengine

import (
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
