package greptimedbstandalone

import (
	"cmp"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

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
		secret := &corev1.Secret{ObjectMeta: childMeta(db, nil), Data: config.private}
		children = append(children, child.Child{Object: secret})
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

func ports(db *standalone) []corev1.ContainerPort {
	return []corev1.ContainerPort{
		child.ContainerPort("grpc", db.Spec.RPCPort),
		child.ContainerPort("http", db.Spec.HTTPPort),
		child.ContainerPort("mysql", db.Spec.MySQLPort),
		child.ContainerPort("postgres", db.Spec.PostgreSQLPort),
	}
}

func service(db *standalone) child.Child {
	wanted := db.Spec.Service
	object := &corev1.Service{
		ObjectMeta: childMeta(db, child.Merge(wanted.Labels, selector(db))),
		Spec:       corev1.ServiceSpec{Type: wanted.Type, Selector: selector(db)},
	}
	object.Annotations = wanted.Annotations
	if ptr.Deref(wanted.LoadBalancerClass, "") != "" {
		object.Spec.LoadBalancerClass = wanted.LoadBalancerClass
	}
	for _, p := range ports(db) {
		object.Spec.Ports = append(object.Spec.Ports, child.ServicePort(p.Name, p.ContainerPort, p.ContainerPort))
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

// effective returns a copy of db in which 0 and "" read as what they stand for.
// Admission stores defaults for absent fields only, and leaves an author's zero
// as it is. A test holds these values to the policy's.
func effective(db *standalone) *standalone {
	db = db.DeepCopy()
	spec := &db.Spec
	orElse(&spec.HTTPPort, 4000)
	orElse(&spec.RPCPort, 4001)
	orElse(&spec.MySQLPort, 4002)
	orElse(&spec.PostgreSQLPort, 4003)
	orElse(&child.Ensure(&spec.Service).Type, corev1.ServiceTypeClusterIP)
	child.Ensure(&child.Ensure(&spec.Base).Main)

	if update := child.Ensure(&spec.RollingUpdate); isZero(update.MaxUnavailable) {
		update.MaxUnavailable = new(intstr.FromInt32(1))
	}

	storage := child.Ensure(&spec.DatanodeStorage)
	orElse(&storage.DataHome, "/data/greptimedb")
	orElse(&child.Ensure(&storage.FS).Name, "datanode")
	orElse(&storage.FS.StorageSize, "10Gi")
	orElse(&storage.FS.MountPath, "/data/greptimedb")

	orElse(&child.Ensure(&spec.Logging).LogsDir, "/data/greptimedb/logs")
	orElse(&child.Ensure(&spec.SlowQuery).RecordType, "system_table")
	child.Ensure(&spec.WAL)
	child.Ensure(&spec.ObjectStorage)
	return db
}

func orElse[V comparable](field *V, value V) { *field = cmp.Or(*field, value) }

func isZero(value *intstr.IntOrString) bool {
	return value == nil || (value.IntVal == 0 && value.StrVal == "")
}
