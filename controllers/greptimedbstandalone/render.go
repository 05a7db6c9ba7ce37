package greptimedbstandalone

import (
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/internal/child"
)

const componentLabel = "app.greptime.io/component"

// render returns the children of db. The same input gives the same bytes.
func render(db *standalone, secrets secrets) ([]child.Child, error) {
	db = effective(db)
	config, err := renderConfig(db, secrets)
	if err != nil {
		return nil, err
	}
	set, err := statefulSet(db, config)
	if err != nil {
		return nil, err
	}

	children := []child.Child{service(db), {
		Object:  &corev1.ConfigMap{ObjectMeta: childMeta(db, nil), Data: map[string]string{configFile: config.public}},
		Origins: map[string]string{"data": "spec.config"},
	}}
	if config.private != nil {
		children = append(children, child.Child{Object: &corev1.Secret{ObjectMeta: childMeta(db, nil), Data: config.private}})
	}
	children = append(children, set)
	if monitor := db.Spec.PrometheusMonitor; monitor != nil && monitor.Enabled {
		children = append(children, podMonitor(db))
	}
	return children, nil
}

func childName(db *standalone) string { return db.Name + "-standalone" }

func selector(db *standalone) map[string]string {
	return map[string]string{componentLabel: childName(db)}
}

func childMeta(db *standalone, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: childName(db), Namespace: db.Namespace, Labels: labels}
}

type port struct {
	name   string
	number int32
}

func ports(db *standalone) []port {
	return []port{
		{"grpc", db.Spec.RPCPort},
		{"http", db.Spec.HTTPPort},
		{"mysql", db.Spec.MySQLPort},
		{"postgres", db.Spec.PostgreSQLPort},
	}
}

func service(db *standalone) child.Child {
	wanted := db.Spec.Service
	object := &corev1.Service{
		ObjectMeta: childMeta(db, child.Merge(wanted.Labels, selector(db))),
		Spec:       corev1.ServiceSpec{Type: wanted.Type, LoadBalancerClass: wanted.LoadBalancerClass, Selector: selector(db)},
	}
	object.Annotations = wanted.Annotations
	if class := wanted.LoadBalancerClass; class != nil && *class == "" {
		object.Spec.LoadBalancerClass = nil
	}
	for _, p := range ports(db) {
		object.Spec.Ports = append(object.Spec.Ports, corev1.ServicePort{
			Name: p.name, Protocol: corev1.ProtocolTCP, Port: p.number, TargetPort: intstr.FromInt32(p.number),
		})
	}
	return child.Child{Object: object, Identity: selector(db), Origins: map[string]string{
		"": "spec.service", "spec": "spec.service", "metadata": "spec.service", "metadata.name": "metadata.name",
	}}
}

func podMonitor(db *standalone) child.Child {
	const field = "spec.prometheusMonitor"
	return child.Child{
		Origins: map[string]string{"": field, "metadata": field, "metadata.name": "metadata.name"},
		Object: &monitoringv1.PodMonitor{
			ObjectMeta: childMeta(db, db.Spec.PrometheusMonitor.Labels),
			Spec: monitoringv1.PodMonitorSpec{
				Selector:          metav1.LabelSelector{MatchLabels: selector(db)},
				NamespaceSelector: monitoringv1.NamespaceSelector{MatchNames: []string{db.Namespace}},
				PodMetricsEndpoints: []monitoringv1.PodMetricsEndpoint{{
					Port: new("http"), Path: "/metrics", HonorLabels: true,
					Interval: monitoringv1.Duration(db.Spec.PrometheusMonitor.Interval),
				}},
			},
		},
	}
}
